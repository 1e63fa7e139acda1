package report

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
)

// format is one kind of output.
type format struct {
	name       string
	extensions []string
	write      func(io.Writer, *compare.Result, Options) error
}

func formats() []format {
	return []format{
		{"text", []string{".txt"}, writeText},
		{"json", []string{".json"}, writeJSON},
		{"csv", []string{".csv"}, writeCSV},
		{"markdown", []string{".md", ".markdown"}, writeMarkdown},
		{"html", []string{".html", ".htm"}, writeHTML},
		{"mail-html", nil, writeMailHTML},
		{"eml", []string{".eml"}, writeEML},
		{"junit", []string{".xml"}, writeJUnit},
	}
}

// Formats lists the names that Write takes.
func Formats() []string {
	return group.Map(formats(), func(f format) string { return f.name })
}

// FormatOf returns the format that a file's extension stands for, or "".
func FormatOf(filename string) string {
	for _, f := range formats() {
		if slices.Contains(f.extensions, strings.ToLower(filepath.Ext(filename))) {
			return f.name
		}
	}
	return ""
}
