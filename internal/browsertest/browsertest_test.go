package browsertest

import (
	"strings"
	"testing"
)

func TestAFaultyPageIsNoticed(t *testing.T) {
	p := OpenHTML(t, []byte(`<!DOCTYPE html><img src="missing.png"><div style="width: 3000px">wide</div>
		<div class="plot"><svg width="60" height="40"><text y="20">far too long for this</text><text y="22">on top</text></svg></div>
		<script>console.error("oh dear"); throw new Error("broken")</script>`), Options{})
	got := strings.Join(append(p.LayoutFaults(), p.takeProblems()...), "\n")
	for _, want := range []string{"requested file:", "oh dear", "broken", "scrolls sideways", "cut off: far", "overlap: on top"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}
