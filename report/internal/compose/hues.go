package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// hueOfWait gives a type of wait event its colour, which is the same in every report.
func hueOfWait(waitType string) doc.Hue {
	hues := map[string]doc.Hue{
		incident.Running: "work", "IO": "io", "LWLock": "latch", "Lock": "lock", "BufferPin": "pin", "IPC": "peer", "Timeout": "timer", "Client": "client",
	}
	return cmp.Or(hues[waitType], "other")
}

// compareHues is the order in which areas are piled: work at the bottom, and waits for the client on top.
func compareHues(x, y doc.Hue) int {
	order := []doc.Hue{"work", "system", "io", "latch", "lock", "pin", "peer", "timer", "other", "client"}
	return cmp.Compare(slices.Index(order, x), slices.Index(order, y))
}
