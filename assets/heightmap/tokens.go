package heightmap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const tokenBufferBytes = 64 << 10

// tokenReader splits a stream of text at spaces and control characters.
type tokenReader struct {
	// token is valid until the next call of advance, and is empty at the end. line is its line number.
	token []byte
	line  int
	// err is the reason for an early end.
	err error

	source         io.Reader
	buffer, unread []byte
}

func newTokenReader(source io.Reader) *tokenReader {
	return &tokenReader{source: transform.NewReader(source, unicode.BOMOverride(transform.Nop)), buffer: make([]byte, tokenBufferBytes), line: 1}
}

// advance moves to the next token, and reports whether there is one.
func (t *tokenReader) advance() bool {
	for {
		text, start := t.unread, 0
		for ; start < len(text) && text[start] <= ' '; start++ {
			if text[start] == '\n' {
				t.line++
			}
		}
		end := start
		for end < len(text) && text[end] > ' ' {
			end++
		}
		t.token, t.unread = text[start:end], text[end:]
		if end < len(text) || !t.refillBuffer() {
			return len(t.token) > 0
		}
	}
}

// refillBuffer puts the incomplete token back and appends to it. It reports whether any text was read.
func (t *tokenReader) refillBuffer() bool {
	t.token = t.buffer[:copy(t.buffer, t.token)]
	byteCount, err := io.ReadAtLeast(t.source, t.buffer[len(t.token):], 1)
	if errors.Is(err, io.ErrShortBuffer) {
		err = fmt.Errorf("line %d: a value is longer than %d bytes", t.line, tokenBufferBytes)
	}
	if err == nil {
		t.unread = t.buffer[:len(t.token)+byteCount]
	} else if !errors.Is(err, io.EOF) {
		t.token, t.err = nil, err
	}
	return err == nil
}

// parseNumber accepts a decimal point or comma, an exponent, and the spellings of NaN that GDAL reads.
func parseNumber(token []byte) (value float64, isNumber bool) {
	if value, isNumber = parseShortDecimal(token); isNumber {
		return value, true
	}
	text := strings.Replace(string(token), ",", ".", 1)
	if value, err := strconv.ParseFloat(text, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return value, !bytes.ContainsAny(token, "xX_")
	}
	text = strings.ToLower(strings.TrimLeft(text, "+-"))
	return math.NaN(), text == "nan" || text == "null" || text == "nan(ind)" || strings.HasPrefix(text, "1.#")
}

// parseShortDecimal is the fast path, for a number with no exponent whose digits fit in a float64 exactly.
func parseShortDecimal(token []byte) (value float64, isValid bool) {
	const maxDigits = 15
	sign := 1.0
	if len(token) > 0 && token[0] == '-' {
		sign, token = -1, token[1:]
	}
	if len(token) == 0 || len(token) > maxDigits {
		return 0, false
	}
	digits, separatorIndex := int64(0), -1
	for i, character := range token {
		switch {
		case character-'0' <= 9:
			digits = 10*digits + int64(character-'0')
		case (character == '.' || character == ',') && separatorIndex < 0 && len(token) > 1:
			separatorIndex = i
		default:
			return 0, false
		}
	}
	if separatorIndex < 0 {
		return sign * float64(digits), true
	}
	return sign * float64(digits) / math.Pow10(len(token)-1-separatorIndex), true
}
