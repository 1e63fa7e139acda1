package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
)

// command is a program with its arguments. No shell sees them.
type command struct {
	words []string
	// variables are added to the environment, and so are secrets, which are never shown.
	variables, secrets []string
	input              string
	// terminal, unless nil, is one on which it may ask for a password, as sudo does.
	terminal *os.File
}

// String is the command as one would type it.
func (c command) String() string {
	assignments := group.Map(c.variables, func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		return name + "=" + label.ShellWord(value)
	})
	return strings.Join(slices.Concat(assignments, group.Map(group.Map(c.words, hide.Passwords), label.ShellWord)), " ")
}

// grace is the time that a program has to end after an interrupt.
const grace = 5 * time.Second

// start returns a function that waits for the program. The end of ctx interrupts it with all that
// it started, which lets psql cancel its statement on the server. What does not end then is killed.
func (c command) start(ctx context.Context, stdout, stderr io.Writer) (wait func() error, err error) {
	process := exec.CommandContext(ctx, c.words[0], c.words[1:]...)
	process.Env, process.Stdout, process.Stderr = slices.Concat(os.Environ(), c.variables, c.secrets), stdout, stderr
	if c.terminal != nil {
		process.Stdin = c.terminal
	} else if c.input != "" {
		process.Stdin = strings.NewReader(c.input)
	}
	family := familyOf(process, c.terminal != nil)
	process.Cancel, process.WaitDelay = family.interrupt, grace
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", c.words[0], err)
	}
	return func() error {
		err := process.Wait()
		family.end(ctx.Err() != nil || err != nil)
		return err
	}, nil
}

func (c command) run(ctx context.Context, stdout, stderr io.Writer) error {
	wait, err := c.start(ctx, stdout, stderr)
	if err != nil {
		return err
	}
	return wait()
}

// output returns what the program prints. Its error quotes what it complained of.
func (c command) output(ctx context.Context) (string, error) {
	var stdout, stderr bytes.Buffer
	err := c.run(ctx, &stdout, &stderr)
	return stdout.String(), failure(c.words[0], err, stderr.String())
}

// failure quotes the last lines of a program that ran and failed.
func failure(program string, err error, printed string) error {
	const mostLines = 15
	if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) {
		return err
	}
	lines := group.Filter(strings.Split(hide.Passwords(printed), "\n"), func(line string) bool {
		return strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "progress: ")
	})
	if errorsFirst := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, program+": error") }); errorsFirst >= 0 {
		lines = lines[errorsFirst:min(len(lines), errorsFirst+mostLines)]
	}
	return fmt.Errorf("%s failed (%w)%s", program, err, strings.Join(append([]string{""}, lines[max(0, len(lines)-mostLines):]...), "\n  "))
}
