package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// takeOutline gives each block its place in the text around it.
func (f *File) takeOutline(doc *text.Doc) {
	blocks := make([]*block.Block, len(f.Blocks))
	for i := range f.Blocks {
		blocks[i] = &f.Blocks[i].Block
	}
	outline := prose.Read(doc, blocks)
	f.prose = outline.Prose
	for i := range f.Blocks {
		f.Blocks[i].part = outline.Parts[i]
	}
}

// namePickedBlocks names the variants that are single blocks, as in post.txt#3.
func namePickedBlocks(inputs []paths.Input, files []*File) {
	for _, file := range files {
		if !file.picked || file.Blocks[0].Compares {
			continue
		}
		block, name := &file.Blocks[0], paths.Stem(file.Source)
		if len(block.part.Variants) > 0 {
			name = block.part.Variants[0].Name
		}
		if block.part = (prose.Part{}); len(inputs) > 1 && inputs[file.Input].Name == "" {
			inputs[file.Input].Name = fmt.Sprintf("%s #%d", name, block.number)
		}
	}
}

// dropQuotations empties the blocks that only quote others: in their own file,
// or, a whole section at a time, in another message.
func (a *assembly) dropQuotations() {
	said := map[string]string{}
	mails := group.Filter(a.files, func(f *File) bool { return f.prose })
	for _, quoted := range []bool{false, true} {
		for _, file := range mails {
			for _, section := range group.By(file.blocks(), (*Block).section) {
				figures := strings.Join(group.Map(section, func(b *Block) string { return prose.Fingerprint(&b.Block) }), "")
				switch original := said[figures]; {
				case figures == "" || slices.ContainsFunc(section, func(b *Block) bool { return b.part.Quoted != quoted }):
				case original == "":
					said[figures] = fmt.Sprintf("%s:%d", file.Source, section[0].FirstLine)
				case quoted:
					for _, block := range section {
						file.dropQuotation(block, original)
					}
				}
			}
			for _, block := range file.blocks() {
				if block.part.Repeats != 0 {
					file.dropQuotation(block, fmt.Sprintf("line %d", block.part.Repeats))
				}
			}
		}
	}
}

func (f *File) dropQuotation(b *Block, original string) {
	f.Notes = slices.DeleteFunc(f.Notes, func(n measure.Note) bool { return n.Line >= b.FirstLine && n.Line <= b.LastLine })
	b.Block = block.Block{FirstLine: b.FirstLine, LastLine: b.LastLine, Content: "a quotation of " + original + ", counted there"}
	b.part = prose.Part{}
}

func (f *File) blocks() []*Block {
	all := make([]*Block, len(f.Blocks))
	for i := range all {
		all[i] = &f.Blocks[i]
	}
	return all
}

func (b *Block) section() string {
	if len(b.part.Variants) == 0 {
		return fmt.Sprint("\x00", b.number)
	}
	return b.part.Variants[0].Section
}

// labelSections turns the blocks' places into labels, and lists their variants.
func (a *assembly) labelSections() {
	outlined := group.Filter(a.files, func(f *File) bool {
		return slices.ContainsFunc(f.Blocks, func(b Block) bool { return len(b.part.Variants) > 0 })
	})
	// Files that a script wrote alike are repeats of one experiment; posts never are.
	baselines := map[string]bool{}
	for _, file := range outlined {
		for _, block := range file.Blocks {
			for _, variant := range block.part.Variants {
				baselines[variant.Name] = baselines[variant.Name] || variant.Baseline
			}
		}
	}
	maps.DeleteFunc(baselines, func(_ string, isBaseline bool) bool { return !isBaseline })
	apart := len(outlined) > 1 && (len(baselines) > 1 || slices.ContainsFunc(outlined, func(f *File) bool { return f.prose }))
	for _, file := range a.files {
		for _, block := range file.blocks() {
			a.labelBlock(file, block, apart && file.Labels[label.Variant] == "")
		}
	}
}

func (a *assembly) labelBlock(file *File, block *Block, nameFile bool) {
	own := measure.Labels{label.Heading: block.part.Case}
	for _, variant := range block.part.Variants {
		if nameFile {
			variant.Section = strings.TrimSuffix(cmp.Or(file.Path, file.Source)+", "+variant.Section, ", ")
		}
		if own[label.Section] = variant.Section; !block.Compares {
			own[label.Variant] = variant.Name
		}
		if file.Labels[label.Variant] == "" {
			a.addVariant(variant)
		}
	}
	maps.DeleteFunc(own, func(_, value string) bool { return value == "" })
	block.Labels = label.Merge(block.Labels, own)
}
