package lex

import "testing"

func TestNamesThatSayBaseline(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {"master", "main", "base", "HEAD", "before", "old", "unpatched", "without patch", "no-patch",
			"master+track_io_timing=on", "branch=master", "master_20a4f", "master-optimized", "stock"},
		false: {"", "patch", "patched", "with patch", "master+patch", "master + clzl", "master-v2", "database", "remastered", "cold", "io_method=sync"},
	} {
		for _, name := range names {
			if NamesBaseline(name) != want {
				t.Errorf("NamesBaseline(%q) is not %v", name, want)
			}
		}
	}
}
