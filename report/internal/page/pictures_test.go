package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
)

// catchPictures keeps the last download from happening, and notes the words that are written on it.
const catchPictures = `HTMLAnchorElement.prototype.click = function () { window.saved = this };
	const fillText = CanvasRenderingContext2D.prototype.fillText;
	CanvasRenderingContext2D.prototype.fillText = function (text, x, y) { written.push(text); fillText.call(this, text, x, y) }`

type picture struct {
	Name, Words string
	// Orange counts the pixels in the second variant's colour.
	Orange int
}

func save(p *browsertest.Page, button string) picture {
	p.Run(fmt.Sprintf(`window.saved = null; window.written = []; document.querySelector(%q).dispatchEvent(new Event("click"))`, button))
	p.Wait("window.saved")
	return browsertest.Eval[picture](p, `(async () => {
		const image = Object.assign(new Image(), {src: saved.href});
		await image.decode();
		const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
		pen.drawImage(image, 0, 0);
		const pixels = pen.getImageData(0, 0, image.width, image.height).data;
		let Orange = 0;
		for (let i = 0; i < pixels.length; i += 4) Orange += pixels[i] > 200 && pixels[i + 2] < 80;
		return {Name: saved.download, Words: written.join(" "), Orange};
	})()`)
}

func (got picture) want(t *testing.T, name string, words ...string) {
	t.Helper()
	if got.Name != name || got.Orange < 2000 {
		t.Errorf("saved %q with %d pixels of the second variant, want %q", got.Name, got.Orange, name)
	}
	for _, word := range words {
		if !strings.Contains(got.Words, word) {
			t.Errorf("%s says %q, without %q", name, got.Words, word)
		}
	}
}

func TestASavedChartSaysWhatItIsOfAndHasANameOfItsOwn(t *testing.T) {
	d := sample("master", "patched")
	d.Title = "../night <1>"
	d.Sections[2].Blocks[0].Charts = slices.Repeat(d.Sections[2].Blocks[0].Charts, 2)
	p := browsertest.OpenHTML(t, render(t, d), browsertest.Options{Before: catchPictures})
	const name = "night-1-master-patched_Throughput-over-time-tpcb-like-32-clients"
	save(p, "#time .save").want(t, name+".png", "Throughput over time: tpcb-like, 32 clients", "../night <1>; variants: master, patched")
	save(p, "#time .chart + .chart .save").want(t, name+"_2.png")
}

func TestAGridIsSavedWholeOrChartByChart(t *testing.T) {
	d := gridDocument(storage())
	d.Title, d.Variants = "Disks", []string{"master", "patched"}
	p := browsertest.OpenHTML(t, render(t, d), browsertest.Options{Before: catchPictures})
	p.Choose("[name=factor-2]", "hdd")
	save(p, ".sweep-key .save").want(t, "Disks-master-patched_Time-hdd.png",
		"Time: disk = hdd", "scan = seq, cache = cold", "scan = index, cache = warm", "x: clients.")
	save(p, ".panel-row:last-child .panel:last-child .save").want(t, "Disks-master-patched_Time-index-warm-hdd.png",
		"Time: scan = index, cache = warm, disk = hdd", "master (baseline)", "patched: +50.0%")
}
