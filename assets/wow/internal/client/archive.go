package client

import (
	"io"
	"os"

	"github.com/overland-engine/overland/assets/wow/internal/mpq"
	"github.com/overland-engine/overland/internal/fileerror"
)

// archive is an MPQ file that stays open.
type archive struct {
	handle  *os.File
	file    *File
	members *mpq.Archive
}

func openArchive(path string) (*archive, error) {
	handle, file, err := openRegular(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	members, err := mpq.Open(file.SectionReader)
	if err != nil {
		_ = handle.Close()
		return nil, fileerror.Name(path, err)
	}
	return &archive{handle, file, members}, nil
}

func (a *archive) open(name string, whole bool) (*File, error) {
	member, err := a.members.Open(name)
	if err == nil && whole {
		err = member.Load()
	}
	origin := name + " in " + a.file.Origin
	if err != nil {
		return nil, fileerror.Name(origin, err)
	}
	return &File{SectionReader: io.NewSectionReader(member, 0, member.Size()), Origin: origin, Stamp: a.file.Stamp}, nil
}
