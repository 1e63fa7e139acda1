// Package doc is a report as headings, tables, charts and notes, with every
// figure already worded. Output formats only draw it. Any string in it may be
// a user's text, so a format escapes them all.
package doc

// Document is a whole report.
type Document struct {
	Title string
	// Doubts stand above the answer: they say that it may rest on a misreading.
	Doubts []string
	// Answer is the sentence that the report leads with, and Tone its colour.
	Answer string
	Tone   Tone
	// AnswerLink is the fragment of the chart that shows it, to which a page links. It may be empty.
	AnswerLink string
	// Lead has the few sentences that qualify the answer.
	Lead []string
	// Setup is a line on what was run. It may be empty.
	Setup string
	// Pattern says how the paths were read, as a flag to paste. It may be empty.
	Pattern string
	// Variants are in the order in which they get their colours, baseline first.
	Variants []string
	Sections []Section
	// Summary is the text report, which a page offers for copying. It may be empty.
	Summary string
}

// Tone says whether something is good or bad news.
type Tone string

// The tones.
const (
	Plain  Tone = ""
	Good   Tone = "good"
	Bad    Tone = "bad"
	Level  Tone = "level"
	Unsure Tone = "unsure"
)

// Section is a heading and what stands under it. It has at least one block.
type Section struct {
	// ID is a fixed ASCII word, unique in the document.
	ID    string
	Title string
	// Untitled asks text formats to leave the heading out, so that the first
	// table follows the answer directly.
	Untitled bool
	Blocks   []Block
}

// Block is one item of a section. Exactly one of its pointers and slices is set.
type Block struct {
	// Only limits the block to one kind of format.
	Only Medium

	Subheading string
	Paragraph  string
	// Code is shown verbatim, in a fixed-width face.
	Code  string
	List  []string
	Table *Table
	Notes []Note
	// Charts stand side by side where there is room.
	Charts   []Chart
	Grid     *Grid
	Trees    *Trees
	Findings *Findings
}

// Medium is a kind of format.
type Medium int

// The media. A page has room for everything; a brief is read in a terminal or a mail.
const (
	Everywhere Medium = iota
	Page
	Brief
)

// Table has one cell in each row for each column. The first column names the row.
type Table struct {
	Caption string
	Columns []Column
	Rows    []Row
	// More are the rows for which a brief has no room.
	More []Row
	// Unworded counts further such rows, for which no format has room, and which were therefore not made.
	Unworded int
	// Unlisted counts the rows that were never made, which a paragraph after the table tells of.
	Unlisted int
	// Footnote stands right under it in a brief.
	Footnote string
	// Folded asks a page to show only the caption until the reader opens it.
	Folded bool
}

// Column describes one column of a table.
type Column struct {
	Title string
	// Short stands in for a long Title where there is no room for it.
	Short string
	// Foldable columns may be said once, below the table, if all rows agree.
	Foldable bool
	// Under columns may stand below the one before them, in the same cell.
	Under bool
	// Numeric columns are aligned to the right.
	Numeric bool
	// Variant is set when the column holds one variant's figures.
	Variant string
	// Side marks such a column where the variants differ from row to row.
	Side bool
	// PageOnly columns are left out of briefs.
	PageOnly bool
}

// Row is one row of a table.
type Row struct {
	Cells []Cell
	// Remark is a short sentence about the row, shown under it.
	Remark string
	// Notes are those that concern the row.
	Notes []NoteLink
	// Weight says how much a short report wants the row. Of equal ones it takes the first.
	Weight float64
	// Total marks a row that sums up others, and stays in place when they are sorted.
	Total bool
}

// Cell is one cell of a table.
type Cell struct {
	Text string
	// Value is what the cell sorts by, if not its text.
	Value *float64
	// Base is the unit of Value, while the one in Text may still be changed.
	Base string
	Tone Tone
	// Variant is set when the text names a variant.
	Variant string
	// Source is the file and line behind the figure.
	Source string
	// Link is where a page links the text: the ID of a finding, or a PanelLink.
	Link string
}

// NoteLink points from a row to a note.
type NoteLink struct {
	Number int
	Code   string
}

// Note is one note, or several alike ones folded into one.
type Note struct {
	// Number counts from 1 through the document.
	Number  int
	Code    string
	Warning bool
	// Cases has at least one entry: what was seen, and where.
	Cases  []NoteCase
	Advice string
}

// NoteCase is one occurrence of a note.
type NoteCase struct {
	Message string
	// Source is "file:line", or empty.
	Source string
}
