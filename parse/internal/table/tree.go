package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxDepth bounds the nesting of JSON.
const maxDepth = 64

// Shape tells the kinds of JSON value apart.
type Shape int

// The shapes.
const (
	Scalar Shape = iota
	Object
	Array
)

// Node is a JSON value. Unlike a decoded map, it keeps the order of its keys, its lines, and the digits of its numbers.
type Node struct {
	Shape Shape
	// Key is its name in the object that holds it, or empty.
	Key string
	// Cell is a scalar as a table would have it: a string lacks its quotes, and null is empty.
	Cell string
	// Line is the index of the line on which it begins.
	Line     int
	Children []*Node
}

// Tree is a file of JSON: one value, or one after another.
type Tree struct {
	Values []*Node
	// Fault says that the JSON breaks off or is invalid, and where. Values then ends with what could be read.
	Fault error
}

// notFinite matches a string, or one of the words that Python writes for a number that JSON lacks.
var notFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// FindTree returns the JSON that makes up a whole file, or nil. It claims nothing.
func FindTree(doc *text.Doc) *Tree {
	first := slices.IndexFunc(doc.Lines, func(line text.Line) bool { return !text.IsBlank(line.Text) && !isRemark(line.Text) })
	if first < 0 || !opensValue(doc.Lines[first].Text) || slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return line.Claimed }) {
		return nil
	}
	p := newTreeParser(doc)
	tree := &Tree{}
	for {
		rest := strings.TrimLeft(p.text[p.decoder.InputOffset():], " \t\n")
		if rest == "" {
			return tree
		}
		if !opensValue(rest) {
			return nil
		}
		value, err := p.parse(0)
		if value != nil {
			tree.Values = append(tree.Values, value)
		}
		if err != nil {
			tree.Fault = p.describe(err)
			return tree
		}
	}
}

// isRemark is true of a line of comment, which JSON lacks but people add.
func isRemark(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#")
}

func opensValue(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "{") || strings.HasPrefix(line, "[")
}

type treeParser struct {
	doc     *text.Doc
	text    string
	decoder *json.Decoder
	// ends has the offset in text at which each line ends.
	ends []int64
}

func newTreeParser(doc *text.Doc) *treeParser {
	p := &treeParser{doc: doc}
	var all strings.Builder
	for _, line := range doc.Lines {
		if isRemark(line.Text) {
			line.Text = ""
		}
		if text.ContainsAny(line.Text, "NaN", "Infinity") {
			line.Text = notFinite.ReplaceAllStringFunc(line.Text, func(match string) string {
				if match[0] == '"' {
					return match
				}
				return strconv.Quote(match)
			})
		}
		all.WriteString(line.Text)
		all.WriteByte('\n')
		p.ends = append(p.ends, int64(all.Len()))
	}
	p.text = all.String()
	p.decoder = json.NewDecoder(strings.NewReader(p.text))
	p.decoder.UseNumber()
	return p
}

// line is the index of the line that the last token ended on.
func (p *treeParser) line() int {
	line, _ := slices.BinarySearch(p.ends, p.decoder.InputOffset()+1)
	return min(line, len(p.ends)-1)
}

// parse reads the next value. Beside an error it returns as much of it as there was.
func (p *treeParser) parse(depth int) (*Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	n := &Node{Line: p.line()}
	switch value := token.(type) {
	case string:
		n.Cell = value
	case json.Number:
		n.Cell = value.String()
	case bool:
		n.Cell = strconv.FormatBool(value)
	case json.Delim:
		n.Shape = Array
		if value == '{' {
			n.Shape = Object
		}
		return n, p.parseChildren(n, depth+1)
	}
	return n, nil
}

func (p *treeParser) parseChildren(n *Node, depth int) error {
	if depth > maxDepth {
		return errors.New("it is nested too deeply")
	}
	for p.decoder.More() {
		var key json.Token
		var err error
		if n.Shape == Object {
			key, err = p.decoder.Token()
			if err != nil {
				return err
			}
		}
		child, err := p.parse(depth)
		if child != nil {
			child.Key, _ = key.(string)
			n.Children = append(n.Children, child)
		}
		if err != nil {
			return err
		}
	}
	_, err := p.decoder.Token()
	return err
}

func (p *treeParser) describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return p.doc.At(len(p.ends)-1, errors.New("the JSON is cut off here; save the whole of it"))
	}
	return p.doc.At(p.line(), fmt.Errorf("the JSON is not valid: %w; mend it", err))
}
