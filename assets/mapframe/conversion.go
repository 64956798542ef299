package mapframe

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets/internal/shellquote"
	"github.com/overland-engine/overland/internal/fileerror"
)

// The GDAL commands that convert a file, without the input and output paths.
const (
	Translate = "gdal_translate -co TILED=YES -co COMPRESS=DEFLATE"
	Warp      = "gdalwarp"
)

// ElevationOptions are options of [Warp] that keep the stored values in their unit, and leave no ground outside the input.
const ElevationOptions = "-ot Float32 -dstnodata nan -novshift"

// ConversionError is a valid file in a form that Overland does not read, and that a GDAL command converts.
type ConversionError struct {
	cause, command string
}

// NewConversionError returns a [ConversionError]. command starts with [Translate] or [Warp].
func NewConversionError(command, format string, values ...any) error {
	return &ConversionError{fmt.Sprintf(format, values...), command}
}

func (e *ConversionError) Error() string { return e.cause }

// ExplainError prefixes err with the path of the raster that m describes. If err is a
// [ConversionError], it appends the complete command. It returns nil for nil.
func (m *Metadata) ExplainError(path string, err error) error {
	conversion, ok := errors.AsType[*ConversionError](err)
	if !ok {
		return fileerror.Name(path, err)
	}
	return &explainedError{ConversionError: conversion, path: path, metadata: m}
}

// explainedError is a [ConversionError] for a particular file.
type explainedError struct {
	*ConversionError
	path        string
	metadata    *Metadata
	isElevation bool
}

// MarkElevation makes the command in err, if it is from [Metadata.ExplainError], suit heights instead of colors.
func MarkElevation(err error) {
	if explained, ok := errors.AsType[*explainedError](err); ok {
		explained.isElevation = true
	}
}

func (e *explainedError) Unwrap() error { return e.ConversionError }

func (e *explainedError) Error() string {
	m, path := e.metadata, e.path
	command, action, inputPath := e.command, "convert the file", path
	systemOption := " -a_srs "
	if strings.HasPrefix(command, Warp) {
		systemOption = " -s_srs "
		// Interpolated palette indices are meaningless, and so are heights that are blended with undeclared no-data.
		if !m.IsPaletted && (!e.isElevation || m.Bands[0].NoData != nil) {
			command += " -r bilinear"
		}
		if e.isElevation && !m.IsPaletted {
			command += " " + ElevationOptions + " -overwrite"
		} else { // Without an alpha band, the pixels outside the input would be black.
			command += " -dstalpha -overwrite"
		}
	}
	if m.CRS != nil && m.CRS.prjPath != "" {
		command += systemOption + shellquote.QuotePath(m.CRS.prjPath)
	}
	if m.IsRemote {
		action, inputPath = "download the file as input.tif and convert input.tif", "input.tif"
	}
	if unit, _ := m.FindHeightUnit(); e.isElevation && unit != 0 && unit != 1 {
		action = fmt.Sprintf("set terrain.scale (--scale) to %.9g, and %s", unit**cmp.Or(m.Bands[0].Scale, new(1.0)), action)
	}
	outputPath := strings.TrimSuffix(filepath.Base(inputPath), filepath.Ext(inputPath)) + "-converted.tif"
	return fmt.Sprintf("%s: %s; %s with: %s %s %s", path, e.cause, action, command, shellquote.QuotePath(inputPath), shellquote.QuotePath(outputPath))
}

// ExplainMismatch returns the error for the raster that m describes, if its system does not match that
// of the file at fixedPath. crossesAntimeridian describes that file.
func (m *Metadata) ExplainMismatch(path string, system System, fixedPath string, fixed System, crossesAntimeridian bool) error {
	command := Warp
	if crossesAntimeridian && fixed.Degrees {
		command += " --config CENTER_LONG 180" // longitudes from 0 to 360
	}
	if !system.IsStated() && system.PRJPath == "" {
		if !system.Degrees {
			return fmt.Errorf("%s: the file states no coordinate system, and the coordinates do not fit %s, which is in %v; add a .prj file that states the system", path, fixedPath, fixed)
		}
		command += " -s_srs EPSG:4326"
	}
	var target string
	switch {
	case fixed.EPSG != 0:
		target = fmt.Sprintf("EPSG:%d", fixed.EPSG)
	case fixed.PRJPath != "":
		target = shellquote.QuotePath(fixed.PRJPath)
	case fixed.Degrees && fixed.IsUnitAssumed:
		target = "EPSG:4326"
	case !fixed.Degrees && !fixed.IsStated():
		return fmt.Errorf("%s: the coordinate system is %v, but %s states none; add a .prj file that states the system of %[3]s", path, system, fixedPath)
	default:
		target = `"$(gdalsrsinfo --single-line -o wkt1 ` + shellquote.QuotePath(fixedPath) + `)"`
	}
	return m.ExplainError(path, NewConversionError(command+" -t_srs "+target, "the coordinate system is %v, but that of %s is %v", system, fixedPath, fixed))
}
