package event

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// Room is how many events of each kind a window keeps apart.
type Room struct {
	// Calm is for all its time outside of stalls, and Stall for each of those.
	Calm, Stall int
}

// Calm stands for the number of a stall, for an event that overlaps none.
const Calm = -1

// mostGroups is how many sorts of folded events of one kind are told apart.
const mostGroups = 10

// Keeper holds the events of one window. Each kind, and each stall, has room of its own, so
// that a flood of errors costs no checkpoint, and one stall costs another no lock wait.
type Keeper struct {
	room    Room
	shelves map[shelfKey]*shelf
	groups  map[string]map[groupKey]*Event
}

type shelfKey struct {
	kind  string
	stall int
}

type shelf struct {
	events []*Event
	// last is the least of those that stayed when the shelf was last cleared.
	last *Event
}

type groupKey struct{ subject, text, query string }

// NewKeeper makes an empty one.
func NewKeeper(room Room) *Keeper {
	return &Keeper{room: room, shelves: map[shelfKey]*shelf{}, groups: map[string]map[groupKey]*Event{}}
}

// Add does not change the event, which other windows may hold too.
func (k *Keeper) Add(e *Event, stall int) {
	key := shelfKey{e.Kind, stall}
	s := k.shelves[key]
	if s == nil {
		s = &shelf{}
		k.shelves[key] = s
	}
	if s.last != nil && byWeight(e, s.last) > 0 {
		k.fold(e)
	} else if s.events = append(s.events, e); len(s.events) > 3*k.roomOf(key)/2 {
		k.clear(key)
	}
}

func (k *Keeper) roomOf(key shelfKey) int {
	switch {
	case key.stall != Calm:
		return k.room.Stall
	// These change what all other figures mean.
	case key.kind == incident.Checkpoint || key.kind == incident.Restart || key.kind == incident.Setting:
		return 5 * k.room.Calm
	}
	return k.room.Calm
}

// byWeight puts the longest first, then the largest, then the earliest.
func byWeight(a, b *Event) int {
	if order := cmp.Or(cmp.Compare(b.Micros, a.Micros), cmp.Compare(b.Values["bytes"], a.Values["bytes"])); order != 0 {
		return order
	}
	return byTime(a, b)
}

func byTime(a, b *Event) int {
	if a.Start.Micros != b.Start.Micros && a.Start.Basis != entry.NoTime {
		return cmp.Compare(a.Start.Micros, b.Start.Micros)
	}
	return byOrigin(a, b)
}

func (k *Keeper) clear(key shelfKey) {
	s, room := k.shelves[key], k.roomOf(key)
	if len(s.events) <= room {
		return
	}
	slices.SortStableFunc(s.events, byWeight)
	for _, e := range s.events[room:] {
		k.fold(e)
	}
	s.events = slices.Delete(s.events, room, len(s.events))
	s.last = s.events[room-1]
}

// fold adds an event to the one that stands for its like. That has no duration, which would draw it as one long span.
func (k *Keeper) fold(e *Event) {
	groups := k.groups[e.Kind]
	if groups == nil {
		groups = map[groupKey]*Event{}
		k.groups[e.Kind] = groups
	}
	key := groupKey{subject: e.Subject, query: e.Query}
	if e.Kind == incident.Error {
		key.text = e.Text
	}
	if groups[key] == nil && len(groups) >= mostGroups {
		key = groupKey{}
	}
	group := groups[key]
	if group == nil {
		group = &Event{Event: measure.Event{Kind: e.Kind, Origin: e.Origin, Subject: key.subject, Text: key.text, Query: key.query}, Start: e.Start}
		groups[key] = group
	}
	if group.Folded++; byTime(e, group) < 0 {
		group.Start, group.Origin = e.Start, e.Origin
	}
	if e.Duration != nil {
		group.Micros += e.Micros
		group.set("total_duration", float64(group.Micros)/millisecond)
	}
	for name, value := range e.Values {
		if name == "longest_sync" {
			group.set(name, max(value, group.Values[name]))
		} else {
			group.set(name, value+group.Values[name])
		}
	}
}

// AddTo gives the events in the order of time.
func (k *Keeper) AddTo(set *measure.Set) {
	var all []*Event
	keys := slices.SortedFunc(maps.Keys(k.shelves), func(a, b shelfKey) int { return cmp.Or(cmp.Compare(a.kind, b.kind), a.stall-b.stall) })
	for _, key := range keys {
		k.clear(key)
		all = append(all, k.shelves[key].events...)
	}
	var folded []string
	source := ""
	for _, kind := range slices.Sorted(maps.Keys(k.groups)) {
		var count int64
		for _, group := range slices.SortedFunc(maps.Values(k.groups[kind]), byTime) {
			all, count, source = append(all, group), count+group.Folded, cmp.Or(source, group.Source)
		}
		folded = append(folded, fmt.Sprintf("%s (%d)", incident.Noun(kind), count))
	}
	slices.SortStableFunc(all, byTime)
	for _, e := range all {
		done := e.finished()
		done.Values, done.Holders = maps.Clone(done.Values), slices.Clone(done.Holders)
		set.Events = append(set.Events, done)
	}
	if len(folded) > 0 {
		set.Notes = append(set.Notes, note.LogFolded.Say("Some events are only counted: %s. The longest of each kind, and of each stall, are kept one by one.",
			phrase.Listed(folded, len(folded))).In(source))
	}
}
