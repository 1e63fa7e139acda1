package browsertest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// offline keeps Firefox from calling its makers.
const offline = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.trr.mode", 5);
`

// Firefox is a headless Firefox with one tab. It is slow to start, so it opens one page after another.
type Firefox struct {
	t       testing.TB
	session *bidi
	tab     string
}

// StartFirefox starts one that lasts until the test ends. Without firefox-esr
// the test is skipped, unless CI is "true".
func StartFirefox(t testing.TB) *Firefox {
	t.Helper()
	program, profile := find(t, "firefox-esr"), t.TempDir()
	f := &Firefox{t: t}
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o600))
	command := exec.Command(program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", bidiOrigin, "about:blank")
	command.Env = append(os.Environ(), "HOME="+profile)
	f.check(command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // it is told to end, so its status says nothing
		close(exited)
	}()
	t.Cleanup(func() { f.stop(command.Process, exited) })

	var err error
	f.session, err = dialBidi(f.awaitPort(profile, exited))
	f.check(err)
	f.tab, err = f.session.start()
	f.check(err)
	return f
}

// awaitPort returns the port that Firefox chose, once it listens.
func (f *Firefox) awaitPort(profile string, exited <-chan struct{}) int {
	f.t.Helper()
	for giveUp := time.After(patience); ; {
		var server struct {
			Port int `json:"ws_port"`
		}
		if data, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json")); err == nil && json.Unmarshal(data, &server) == nil {
			return server.Port
		}
		select {
		case <-exited:
			f.t.Fatal("Firefox ended before it listened")
		case <-giveUp:
			f.t.Fatal("Firefox does not listen")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// stop lets Firefox close by itself if it can, so that none of its processes still writes to the profile.
func (f *Firefox) stop(process *os.Process, exited <-chan struct{}) {
	if f.session != nil && f.session.close() == nil {
		select {
		case <-exited:
			return
		case <-time.After(patience):
		}
	}
	_ = process.Kill() // it may have ended already
	<-exited
}

// Open loads an HTML file in a window of some width, in CSS pixels.
func (f *Firefox) Open(path string, width int) {
	f.t.Helper()
	f.check(f.session.resize(f.tab, width, windowHeight))
	f.check(f.session.navigate(f.tab, fileAddress(f.t, path)))
}

// FirefoxEval is Eval for Firefox.
func FirefoxEval[T any](f *Firefox, expression string) (value T) {
	f.t.Helper()
	text, err := f.session.evaluate(f.tab, fmt.Sprintf("(async () => JSON.stringify(await (%s)))()", expression))
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		f.t.Fatalf("evaluating %s: %v", expression, err)
	}
	return value
}

// DrawCharts is as for a Page.
func (f *Firefox) DrawCharts() int {
	f.t.Helper()
	return FirefoxEval[int](f, drawCharts)
}

// LayoutFaults is as for a Page.
func (f *Firefox) LayoutFaults() []string {
	f.t.Helper()
	return FirefoxEval[[]string](f, layoutFaults)
}

// Problems returns the errors and warnings of scripts since it was last called.
func (f *Firefox) Problems() []string {
	f.t.Helper()
	// Events are read only on the way to an answer, and Firefox holds them back for a moment.
	FirefoxEval[bool](f, `new Promise(done => setTimeout(done, 0, true))`)
	problems := f.session.problems
	f.session.problems = nil
	return problems
}

// Print saves the page as a PDF file.
func (f *Firefox) Print(path string) {
	f.t.Helper()
	encoded, err := f.session.print(f.tab)
	f.check(err)
	data, err := base64.StdEncoding.DecodeString(encoded)
	f.check(err)
	f.check(os.WriteFile(path, data, 0o600))
}

func (f *Firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("Firefox: %v", err)
	}
}
