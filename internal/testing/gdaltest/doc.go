// Package gdaltest lets tests use GDAL's commands as an independent writer and reader.
package gdaltest
