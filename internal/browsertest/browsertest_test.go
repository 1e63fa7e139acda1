package browsertest

import (
	"strings"
	"testing"
)

func TestAFaultyPageIsNoticed(t *testing.T) {
	p := OpenHTML(t, []byte(`<!DOCTYPE html><img src="missing.png"><div style="width: 3000px">wide</div>
		<div class="plot"><svg width="60" height="40"><text y="20">far too long for this</text><text y="22">on top</text></svg></div>
		<div class="table"><div class="scroll" style="width: 50px"><table><tbody><tr>
		<td style="max-width: 60px">unbreakable_and_long</td><td><b class="badge">worse</b></td></tr></tbody></table></div></div>
		<script>console.error("oh dear"); throw new Error("broken")</script>`), Options{})
	got := strings.Join(append(p.LayoutFaults(), p.takeProblems()...), "\n")
	for _, want := range []string{"requested file:", "oh dear", "broken", "scrolls sideways", "cut off: far", "overlap: on top", "spills from its cell: unb", "out of sight: worse"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}
