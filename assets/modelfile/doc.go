// Package modelfile reads a model's source file in whichever format its name shows: a World of
// Warcraft WMO, or else glTF.
package modelfile
