package browsertest

import (
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("evaluating %s: %v", expression, err)
	}
	return value
}

// Run runs JavaScript statements in a scope of their own.
func (p *Page) Run(statements string) {
	p.t.Helper()
	Eval[bool](p, "(async () => {"+statements+"; return true})()")
}

// Wait returns once a JavaScript expression is truthy.
func (p *Page) Wait(condition string) {
	p.t.Helper()
	if _, err := chromedp.Run(p.ctx, chromedp.Poll[bool]("Boolean("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		p.t.Fatalf("waiting for %s: %v", condition, err)
	}
}

// Texts returns the text of each element that matches a CSS selector and is shown.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector))
}

// Click clicks the first element that matches a CSS selector.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// Type focuses the first element that matches a CSS selector and presses keys.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// Choose picks an option, by its text, in the first select that matches a CSS selector.
func (p *Page) Choose(selector, text string) {
	p.t.Helper()
	p.Run(fmt.Sprintf(`const select = document.querySelector(%q);
		[...select.options].find(option => option.textContent === %q).selected = true;
		select.dispatchEvent(new Event("change", {bubbles: true}))`, selector, text))
}

// Hover moves the mouse to a point of the window.
func (p *Page) Hover(x, y float64) {
	p.t.Helper()
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
}

// Load opens the page anew at a fragment, as from a link that was passed on.
func (p *Page) Load(fragment string) {
	p.t.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.address+fragment))
}

// Visit opens another file in the same browser, which is sooner than a new one.
func (p *Page) Visit(path string) {
	p.t.Helper()
	address := fileAddress(p.t, path)
	p.mu.Lock()
	p.address = address
	p.mu.Unlock()
	p.do(chromedp.Navigate(address))
}

// Resize sets the window's width, in CSS pixels.
func (p *Page) Resize(width int) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(int64(width), windowHeight))
}

// SetDark sets the colour scheme that the reader prefers.
func (p *Page) SetDark(dark bool) {
	p.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
	p.check(err)
}

// DrawCharts scrolls past every chart of a report, waits until it is drawn, and
// returns how many there are.
func (p *Page) DrawCharts() int {
	p.t.Helper()
	return Eval[int](p, drawCharts)
}

// LayoutFaults lists sideways scrolling of the page, text that spills from its cell, verdicts
// that are out of sight, and text in drawn charts that is cut off or, if level, lies on other text.
func (p *Page) LayoutFaults() []string {
	p.t.Helper()
	return Eval[[]string](p, layoutFaults)
}

// Print saves the page as a PDF file.
func (p *Page) Print(path string) {
	p.t.Helper()
	data, err := chromedp.Run(p.ctx, chromedp.PrintToPDF())
	p.check(err)
	p.check(os.WriteFile(path, data, 0o600))
}
