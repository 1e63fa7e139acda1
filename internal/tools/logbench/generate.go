//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
)

// The mean time between two completions, in microseconds.
const (
	busy  = 30
	quiet = 3000
)

// writeLog imitates 32 clients with log-normal latencies, one in a thousand of them 50 times as slow.
func writeLog(w io.Writer, lines int, seed uint64, gap int64) error {
	const clients = 32
	random, out := rand.New(rand.NewPCG(seed, 0)), bufio.NewWriterSize(w, 1<<16)
	var numbers [clients]int64
	now := int64(1_790_000_000+1000*seed) * 1e6
	for range lines {
		client := random.Int64N(clients)
		latency := 850 * math.Exp(random.NormFloat64()/2)
		if random.IntN(1000) == 0 {
			latency *= 50
		}
		numbers[client]++
		now += random.Int64N(2*gap + 1)
		line := out.AvailableBuffer()
		for _, field := range [...]int64{client, numbers[client], int64(latency), 0, now / 1e6, now % 1e6} {
			line = append(strconv.AppendInt(line, field, 10), ' ')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func writeLogFile(path string, lines int, seed uint64, gap int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// Syncing keeps the writing back out of the timings.
	return errors.Join(writeLog(file, lines, seed, gap), file.Sync(), file.Close())
}
