package fileerror

import (
	"errors"
	"fmt"
	"io/fs"
)

// Name puts the file's name before err, dropping the operation and path that a file system adds.
// It returns nil for nil.
func Name(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
