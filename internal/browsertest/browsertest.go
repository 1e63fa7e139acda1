// Package browsertest opens pages in a headless Chromium or Firefox, for tests.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience only keeps a broken page from hanging the tests.
const patience = 3 * time.Minute

// windowHeight is in CSS pixels.
const windowHeight = 900

// Options describe the reader's browser. The zero value is a light desktop window.
type Options struct {
	// Width is in CSS pixels.
	Width     int
	Dark      bool
	NoScripts bool
	// Before is JavaScript to run ahead of the page's own.
	Before string
}

// Page is an open page. Its methods fail the test if the browser does.
type Page struct {
	t       testing.TB
	ctx     context.Context
	address string

	mu       sync.Mutex
	problems []string
}

// Open loads an HTML file. When the test ends, it fails if the page logged an
// error or a warning, or asked for anything but itself. Without Chromium the
// test is skipped, unless CI is "true".
func Open(t testing.TB, path string, o Options) *Page {
	t.Helper()
	p := &Page{t: t, ctx: launch(t), address: fileAddress(t, path)}
	p.check(chromedp.Listen(p.ctx, p.record))
	t.Cleanup(func() {
		for _, problem := range p.takeProblems() {
			t.Errorf("the page %s", problem)
		}
	})
	if o.Width == 0 {
		o.Width = 1280
	}
	p.Resize(o.Width)
	p.SetDark(o.Dark)
	_, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: o.NoScripts})
	p.check(err)
	if o.Before != "" {
		_, err = chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: o.Before})
		p.check(err)
	}
	p.do(chromedp.Navigate(p.address))
	return p
}

// OpenHTML is Open for a page in memory.
func OpenHTML(t testing.TB, html []byte, o Options) *Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, html, 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(t, path, o)
}

func fileAddress(t testing.TB, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// find returns the path of a program. Without it the test is skipped, unless CI is "true".
func find(t testing.TB, name string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("browser tests must run in CI: %v", err)
		}
		t.Skipf("%s is not on PATH; install it to run this test", name)
	}
	return program
}

func launch(t testing.TB) context.Context {
	t.Helper()
	program := find(t, "chromium")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{chromedp.ExecPath(program)})
	ctx, giveUp := context.WithTimeout(context.Background(), patience)
	t.Cleanup(giveUp)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func (p *Page) record(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL != p.address && e.Request.URL != "about:blank" && !strings.HasPrefix(e.Request.URL, "data:") {
			p.problems = append(p.problems, "requested "+e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text += " " + thrown.Description
		}
		p.problems = append(p.problems, "threw: "+text)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "warning" {
			text := "logged:"
			for _, arg := range e.Args {
				text += " " + string(arg.Value) + arg.Description
			}
			p.problems = append(p.problems, text)
		}
	case *cdplog.EventEntryAdded:
		if e.Entry.Level == "error" || e.Entry.Level == "warning" {
			p.problems = append(p.problems, "made the browser log: "+e.Entry.Text)
		}
	}
}

func (p *Page) takeProblems() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems := p.problems
	p.problems = nil
	return problems
}

func (p *Page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.check(chromedp.Do(p.ctx, steps...))
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("browser: %v", err)
	}
}
