package doc

// Trees shows two trees side by side, row by row. Only a page draws it.
type Trees struct {
	Caption string
	// Folded asks for only the caption until the reader opens it.
	Folded bool
	// Variants name the two sides, and Figures the columns beside each node.
	Variants [2]string
	Figures  []string
	Parts    []TreePart
}

// TreePart is some rows in a row. With a Summary, they are folded behind it, and may have been left out.
type TreePart struct {
	Summary string
	Rows    []TreeRow
}

// TreeRow has a node of each tree, or nil where one has nothing like the other.
type TreeRow struct {
	Nodes [2]*TreeNode
	// Differs marks a row to look at, and Remark says why, if the nodes do not.
	Differs bool
	Remark  string
}

// TreeNode is one node with its figures.
type TreeNode struct {
	Depth int
	// Sign is "-" or "+" for a node that the other tree lacks, so that colour is not all there is.
	Sign, Title, Detail string
	Source              string
	Figures             []string
	// SharePct is the length of a bar behind the first figure.
	SharePct int
}
