package report

import (
	"bytes"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// piece is a part of an item that has a list of its own, which may hold millions.
type piece struct {
	// bare is the item with nothing in that list, and list the name of its field.
	bare reflect.Value
	list string
	// elements returns those from one index up to another.
	elements        func(from, to int, room *pieceRoom) reflect.Value
	from, to, count int
}

// pieceRoom is used again for each piece that one encoder gets.
type pieceRoom struct {
	text, end []byte
	runs      []plainRun
	points    []compare.HistoryPoint
}

// plainRun lacks a sample's MarshalJSON, which is slow and matters only to one with bounds.
type plainRun measure.Sample

func piecesOfSeries(all []measure.Series) iter.Seq[piece] {
	return inPieces(sets.EachUnfolded(all), func(series measure.Series) piece {
		runs := series.Runs
		series.Runs = runs[:0]
		return piece{bare: reflect.ValueOf(&series), list: "runs", count: len(runs), elements: func(from, to int, room *pieceRoom) reflect.Value {
			if slices.ContainsFunc(runs[from:to], func(run measure.Sample) bool { return run.Bounds != nil }) {
				return reflect.ValueOf(runs[from:to])
			}
			room.runs = room.runs[:0]
			for _, run := range runs[from:to] {
				room.runs = append(room.runs, plainRun(run))
			}
			return reflect.ValueOf(&room.runs)
		}}
	})
}

func piecesOfHistories(all []compare.History) iter.Seq[piece] {
	return inPieces(slices.Values(all), func(whole compare.History) piece {
		bare := whole
		if whole.Len() > 0 {
			bare.Points = []compare.HistoryPoint{}
		}
		return piece{bare: reflect.ValueOf(&bare), list: "points", count: whole.Len(), elements: func(from, to int, room *pieceRoom) reflect.Value {
			for room.points = room.points[:0]; from < to; from++ {
				room.points = append(room.points, whole.Point(from))
			}
			return reflect.ValueOf(&room.points)
		}}
	})
}

func inPieces[T any](items iter.Seq[T], whole func(T) piece) iter.Seq[piece] {
	const most = 64
	return func(yield func(piece) bool) {
		for item := range items {
			for p := whole(item); p.from == 0 || p.from < p.count; p.from += most {
				if p.to = min(p.from+most, p.count); !yield(p) {
					return
				}
			}
		}
	}
}

// encodePiece gives the first piece what stands before the list, and the last what follows it, so that pieces join as items do.
func encodePiece(p *piece, to *itemEncoder) ([]byte, error) {
	if p.count == 0 {
		return to.encode(p.bare, itemIndent)
	}
	const fieldIndent = itemIndent + " "
	const opening, closing = "\n" + itemIndent, "\n" + fieldIndent
	text, field := to.room.text[:0], []byte(closing+`"`+p.list+`": [`)
	if p.from == 0 || p.to == p.count {
		bare, err := to.encode(p.bare, itemIndent)
		if err != nil {
			return nil, err
		}
		before, after, found := bytes.Cut(bare, field)
		if !found {
			return nil, fmt.Errorf("an item of the result has no list %q", p.list)
		}
		if to.room.end = append(to.room.end[:0], after...); p.from == 0 {
			text = append(append(append(text, before...), field...), opening...)
		}
	}
	elements, err := to.encode(p.elements(p.from, p.to, &to.room), fieldIndent)
	if err != nil {
		return nil, err
	}
	text = append(text, elements[len("["+opening):len(elements)-len(closing+"]")]...)
	if p.to == p.count {
		text = append(append(text, closing...), to.room.end...)
	}
	to.room.text = text
	return text, nil
}
