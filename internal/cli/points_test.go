package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/cli"
)

const thousandsDoubt = "may mark thousands"

// runAmong runs a command line in the current folder, after writing some files there.
func runAmong(t *testing.T, files map[string]string, command string) (status int, printed string) {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	status = cli.Run(strings.Fields(command), nil, &out, &out)
	return status, strings.Join(strings.Fields(out.String()), " ")
}

func TestAPointThatMayMarkThousandsIsInDoubt(t *testing.T) {
	t.Chdir(t.TempDir())
	for rows, want := range map[string]bool{
		"a | 1.250 ms | 940 ms":                          true,
		"a | 700 tps | 2.500 tps":                        true,
		"a | 1.250 ms | 940 ms\nb | 120 s | 121 s":       true,
		"a | 1.250 ms | 300 ms":                          false,
		"a | 1.250 s | 940 ms":                           false,
		"a | 1.250 ms | 1.260 ms\nb | 940 ms | 950 ms":   false,
		"a | 1.250 ms | 940 ms\nb | 7.25 ms | 8 ms":      false,
		"a | 1.250 ms | 940 ms\nb | 0.250 ms | 8 ms":     false,
		"a | 1.250 s | 940 s":                            true,
		"a | 1250 us | 940 ms":                           false,
		"a | 1.250 ms | 0.940 s":                         false,
		"a | 1.250 ms | 940 ms\nb | 7,5 ms | 8 ms":       false,
		"a | 1.250 ms | 1.500 ms\nb | 940 tps | 950 tps": false,
	} {
		status, printed := runAmong(t, map[string]string{"post.txt": "test | master | patch\n" + rows + "\n"}, "compare post.txt")
		if status != 0 || strings.Contains(printed, thousandsDoubt) != want {
			t.Errorf("%q should have a doubt: %v, but exits %d with: %s", rows, want, status, printed)
		}
	}
}

func TestAGateDoesNotPassOnAPointThatMayMarkThousands(t *testing.T) {
	t.Chdir(t.TempDir())
	nights := "date;tps\n"
	for day := range 12 {
		nights += fmt.Sprintf("2026-03-%02d;1.04%d\n", day+1, day%3)
	}
	table := func(figures ...string) string {
		rows := "run;tps\n"
		for i, figure := range figures {
			rows += fmt.Sprintf("%d;%s\n", i+1, figure)
		}
		return rows
	}
	files := map[string]string{
		"master.csv": table("1.041", "1.038", "1.043", "1.040", "1.039"), "patched.csv": table("962", "958", "961", "960", "959"),
		"commas.csv": table("1,041", "1,038", "1,040"), "master.json": `[{"tps": 1.041}, {"tps": 1.038}, {"tps": 1.042}]`,
		"nights.csv": nights, "later.csv": nights + "2026-03-13;960\n", "proven.csv": strings.Replace(nights, "1.040", "1.04", 1),
	}
	for _, step := range []struct {
		command string
		status  int
		says    string
	}{
		{"check master.csv patched.csv", 3, "1.038 (master.csv:3) was read as a decimal point, but beside 962 (patched.csv:2)"},
		{"check master.csv patched.csv --decimal comma", 1, "7.7% slower"},
		{"check master.csv patched.csv --decimal point", 0, "923x faster"},
		{"check commas.csv patched.csv --decimal comma", 0, "923x faster"},
		{"check master.json patched.csv", 0, "923x faster"},
		{"check --history proven.csv patched.csv", 0, "922x faster"},
		{"check --history nights.csv patched.csv", 3, thousandsDoubt},
		{"trend later.csv", 0, thousandsDoubt},
		{"compare master.csv patched.csv -o stored.json", 0, thousandsDoubt},
		{"check stored.json", 3, thousandsDoubt},
		{"check stored.json --decimal point", 0, "923x faster"},
	} {
		if status, printed := runAmong(t, files, step.command); status != step.status || !strings.Contains(printed, step.says) {
			t.Errorf("%s should exit %d and say %q, but exits %d with: %s", step.command, step.status, step.says, status, printed)
		}
	}
}
