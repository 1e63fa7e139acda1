//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// raceInputs times each kind of input, at a usual size and at ten times that, against another build of pgverdict if one is given.
func (b *bench) raceInputs() error {
	fmt.Printf("%d cores, best of %d\n%-10s %8s %8s %8s %8s %8s %8s %10s %8s %7s\n", runtime.NumCPU(), b.rounds, "", "MB", "wall s", "CPU s", "MiB", "with -o", "allowed", "other's s", "its MiB", "ratio")
	for _, kind := range inputKinds() {
		if b.inputs != "all" && !slices.Contains(strings.Split(b.inputs, ","), kind.name) {
			continue
		}
		for _, scale := range []int{1, 10} {
			if scale == 1 || !kind.refused {
				if err := b.raceInput(kind, scale); err != nil {
					return fmt.Errorf("%s: %w", kind.name, err)
				}
			}
		}
	}
	return nil
}

func (b *bench) raceInput(kind inputKind, scale int) error {
	const refusalMiB, baseMiB, timesInput = 256, 64, 10
	w := &inputWriter{folder: filepath.Join(cmp.Or(b.keep, b.folder), fmt.Sprint(kind.name, "-", scale)), random: rand.New(rand.NewPCG(1, 19))}
	if kind.write(w, scale); w.err != nil {
		return w.err
	}
	commands, allowed := [][]string{slices.Concat([]string{b.pgverdict}, kind.args, []string{w.folder})}, baseMiB+timesInput*float64(w.bytes)/(1<<20)
	if b.against != "" {
		commands = append(commands, slices.Concat([]string{b.against}, commands[0][1:]))
	}
	if b.status = 0; kind.refused {
		b.status, allowed = 2, refusalMiB
	}
	best, _, err := b.takeTurns(commands...)
	if err != nil {
		return err
	}
	withFiles, _, err := b.measure(nil, b.pgverdict, slices.Concat(commands[0][1:], []string{"-o", "r.json", "-o", "r.csv", "-o", "r.html"})...)
	if err != nil {
		return err
	}
	fmt.Printf("%-10s %8.1f %8.3f %8.2f %8.0f %8.0f %8.0f", kind.name, float64(w.bytes)/1e6, best[0].wall.Seconds(), best[0].cpu.Seconds(), best[0].peakMiB, withFiles.peakMiB, allowed)
	if len(best) > 1 {
		fmt.Printf(" %10.2f %8.0f %6.1fx", best[1].wall.Seconds(), best[1].peakMiB, best[1].wall.Seconds()/best[0].wall.Seconds())
	}
	if fmt.Println(); b.keep != "" {
		return nil
	}
	return os.RemoveAll(w.folder)
}
