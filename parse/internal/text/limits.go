package text

import (
	"errors"
)

// The limits on a text file.
const (
	// MaxLine and MaxFile are in bytes.
	MaxLine = 16 << 20
	MaxFile = 1 << 30
	// MaxRows is the most that a table may have.
	MaxRows = 5_000_000
	// maxLines bounds the memory that short lines take. It leaves room for the
	// longest table with a rule or an empty line after every row.
	maxLines = 10_100_000
)

// The refusals that others give too.
var (
	ErrTooLarge = errors.New("the text is over the limit of 1 GiB a file; split it")
	ErrTooLong  = errors.New("the table is over the limit of 5,000,000 rows; split it")
)
