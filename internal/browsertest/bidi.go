package browsertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/net/websocket"
)

const bidiOrigin = "http://127.0.0.1"

// bidi speaks as much of WebDriver BiDi as the tests need: https://www.w3.org/TR/webdriver-bidi/
type bidi struct {
	socket   *websocket.Conn
	lastID   int
	problems []string
}

// bidiParams has the parameters of all commands that are used.
type bidiParams struct {
	Capabilities *struct{}     `json:"capabilities,omitempty"`
	Events       []string      `json:"events,omitempty"`
	Context      string        `json:"context,omitempty"`
	URL          string        `json:"url,omitempty"`
	Wait         string        `json:"wait,omitempty"`
	Viewport     *bidiViewport `json:"viewport,omitempty"`
	Expression   string        `json:"expression,omitempty"`
	Target       *bidiParams   `json:"target,omitempty"`
	AwaitPromise bool          `json:"awaitPromise,omitempty"`
}

type bidiViewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// bidiResult has the fields of all their results.
type bidiResult struct {
	Contexts         []struct{ Context string }
	Result           struct{ Value string }
	ExceptionDetails *struct{ Text string }
	Data             string
}

func dialBidi(port int) (*bidi, error) {
	socket, err := websocket.Dial(fmt.Sprintf("ws://127.0.0.1:%d/session", port), "", bidiOrigin)
	if err != nil {
		return nil, err
	}
	return &bidi{socket: socket}, nil
}

// call sends a command and waits for its answer, noting what the page logs meanwhile.
func (b *bidi) call(method string, params bidiParams) (bidiResult, error) {
	b.lastID++
	command, err := json.Marshal(struct {
		ID     int        `json:"id"`
		Method string     `json:"method"`
		Params bidiParams `json:"params"`
	}{b.lastID, method, params})
	if err == nil {
		err = errors.Join(b.socket.SetDeadline(time.Now().Add(patience)), websocket.Message.Send(b.socket, string(command)))
	}
	for err == nil {
		var message struct {
			ID             int
			Error, Message string
			Result         bidiResult
			Params         struct{ Level, Text string }
		}
		switch err = websocket.JSON.Receive(b.socket, &message); {
		case err != nil:
		case message.Error != "":
			err = fmt.Errorf("%s: %s", message.Error, message.Message)
		case message.ID == b.lastID:
			return message.Result, nil
		case message.Params.Level == "error" || message.Params.Level == "warn":
			b.problems = append(b.problems, message.Params.Text)
		}
	}
	return bidiResult{}, fmt.Errorf("%s: %w", method, err)
}

// start begins a session, and returns its tab.
func (b *bidi) start() (string, error) {
	if _, err := b.call("session.new", bidiParams{Capabilities: &struct{}{}}); err != nil {
		return "", err
	}
	if _, err := b.call("session.subscribe", bidiParams{Events: []string{"log.entryAdded"}}); err != nil {
		return "", err
	}
	tree, err := b.call("browsingContext.getTree", bidiParams{})
	if err != nil {
		return "", err
	}
	if len(tree.Contexts) == 0 {
		return "", errors.New("it has no tab")
	}
	return tree.Contexts[0].Context, nil
}

func (b *bidi) resize(tab string, width, height int) error {
	_, err := b.call("browsingContext.setViewport", bidiParams{Context: tab, Viewport: &bidiViewport{width, height}})
	return err
}

func (b *bidi) navigate(tab, address string) error {
	_, err := b.call("browsingContext.navigate", bidiParams{Context: tab, URL: address, Wait: "complete"})
	return err
}

// evaluate returns the string that an expression promises.
func (b *bidi) evaluate(tab, expression string) (string, error) {
	result, err := b.call("script.evaluate", bidiParams{Expression: expression, Target: &bidiParams{Context: tab}, AwaitPromise: true})
	if err == nil && result.ExceptionDetails != nil {
		err = errors.New(result.ExceptionDetails.Text)
	}
	return result.Result.Value, err
}

// print returns a PDF in base64.
func (b *bidi) print(tab string) (string, error) {
	result, err := b.call("browsingContext.print", bidiParams{Context: tab})
	return result.Data, err
}

// close ends the browser.
func (b *bidi) close() error {
	_, err := b.call("browser.close", bidiParams{})
	_ = b.socket.Close() // the other end may have been first
	return err
}
