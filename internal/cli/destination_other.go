//go:build !unix

package cli

import (
	"errors"
	"os"
)

// descriptorWriter has no use here, where no path names a descriptor.
type descriptorWriter int

func (descriptorWriter) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func keepOwner(*os.File, os.FileInfo) {}
