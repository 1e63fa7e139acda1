package settings

import (
	"maps"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func read(t *testing.T, content string) []block.Block {
	t.Helper()
	doc, err := text.Read("settings.txt", strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	tables, err := ReadTable(doc)
	if err != nil {
		return nil
	}
	files, _ := ReadAlone(doc)
	return append(tables, files...)
}

func TestEveryFormOfOneConfigurationReadsTheSame(t *testing.T) {
	want := map[string]string{"shared_buffers": "128MB", "checkpoint_timeout": "5min", "data_checksums": "on", "io_method": "worker"}
	for name, content := range map[string]string{
		"pg_settings": "name,setting,unit\nshared_buffers,16384,8kB\ncheckpoint_timeout,300,s\ndata_checksums,on,\nio_method,worker,\n",
		"SHOW ALL": `        name        | setting | description
--------------------+---------+-------------
 shared_buffers     | 128MB   | Buffers.
 checkpoint_timeout | 5min    | Time.
 data_checksums     | on      | Checksums.
 io_method          | worker  | Method.
(4 rows)
`,
		"tuples only":     "shared_buffers|128MB|Buffers.\ncheckpoint_timeout|5min|Time.\ndata_checksums|on|x\nio_method|worker|y\n",
		"postgresql.conf": "# memory\nshared_buffers = 1GB\n#work_mem = 4MB\nshared_buffers = 131072kB\t# the last wins\ncheckpoint_timeout '300s'\nData_Checksums=true\nio_method = 'worker'\n",
	} {
		if blocks := read(t, content); len(blocks) != 1 || !maps.Equal(blocks[0].Settings, want) {
			t.Errorf("%s: got %+v, want %v", name, blocks, want)
		}
	}
}

func TestOtherTextIsNotSettings(t *testing.T) {
	for _, content := range []string{"#!/bin/sh\nN=5\npgbench -c $N\n", "name,city\nAda,Oslo\n", "# only a comment\n", "pg_ctl start\n"} {
		if blocks := read(t, content); len(blocks) != 0 {
			t.Errorf("%q was read as %+v", content, blocks)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("name,setting,unit\nshared_buffers,16384,8kB\n")
	f.Add("work_mem = '4MB' # x\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, block := range read(t, content) {
			if len(block.Settings) == 0 || block.FirstLine > block.LastLine {
				t.Errorf("a malformed block: %+v", block)
			}
		}
	})
}
