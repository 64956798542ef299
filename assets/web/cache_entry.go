package web

import (
	"bytes"
	"encoding/binary"
	"encoding/json/v2"
	"hash/crc32"
	"net/http"
	"time"

	"github.com/overland-engine/overland/internal/jsonoptions"
)

// An entry's file is a line of JSON, the body, and a checksum of both. The checksum stands in for
// flushing each file to the disk, which would cost more than fetching it.
type entryHead struct {
	Header  http.Header
	Expires time.Time
	// ClientID is the id of the client that stored the entry.
	ClientID string
}

const (
	checksumBytes = 4
	mostHeadBytes = 16 << 10
)

func encodeEntry(a *answer) ([]byte, error) {
	head, err := json.Marshal(entryHead{a.header, a.expires, a.clientID}, jsonoptions.Marshal)
	data := append(append(head, '\n'), a.body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), err
}

// decodeEntry returns nil for a damaged entry.
func decodeEntry(data []byte) *answer {
	end := len(data) - checksumBytes
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	line, body, _ := bytes.Cut(data[:end], []byte{'\n'})
	var head entryHead
	if json.Unmarshal(line, &head, jsonoptions.Unmarshal) != nil || len(body) == 0 {
		return nil
	}
	return &answer{header: head.Header, body: body, expires: head.Expires, clientID: head.ClientID}
}
