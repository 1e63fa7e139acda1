package system

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// mostDevices is how many are kept of a machine that has more.
const mostDevices = 12

// notADisk matches the devices that hold no database, or whose I/O another device shows too.
var notADisk = regexp.MustCompile(`^(loop|ram|sr|scd|fd)\d+$`)

// disks gathers the figures of the latest report, which may come from several tables.
type disks struct {
	byName map[string]*disk
	order  []*disk
	// torn says that a row of the report was damaged.
	torn bool
	// printed has the roles that its tables have.
	printed roles
	// complete says of each report whether a device that it lacks was idle.
	complete []bool
}

type roles [roleCount]bool

func (printed *roles) add(columns []deviceColumn) {
	for _, c := range columns {
		printed[c.role] = true
	}
}

type disk struct {
	name    string
	figures [roleCount]float64
	// printed has the roles that its rows have.
	printed roles
	// gauges are nil until it has done anything. They are in the order of diskMetrics.
	gauges []*block.Gauge
}

var diskMetrics = [...]metric.Metric{metric.DeviceRead, metric.DeviceWrite, metric.DeviceWait, metric.DeviceBusy}

func (d *disks) knows(name string) bool { return d.byName[name] != nil }

func (d *disks) record(name string, columns []deviceColumn, figures [roleCount]float64) {
	device := d.byName[name]
	if device == nil {
		if d.byName == nil {
			d.byName = map[string]*disk{}
		}
		device = &disk{name: strings.Clone(name)}
		d.byName[device.name] = device
		if !notADisk.MatchString(name) {
			d.order = append(d.order, device)
		}
	}
	device.printed.add(columns)
	for _, c := range columns {
		device.figures[c.role] = figures[c.role]
	}
}

// closeReport moves the figures into the gauges. A device that a whole table lacks was idle, as under iostat -z.
func (d *disks) closeReport(s *series, ended bool) {
	if len(s.reports) == 0 {
		return
	}
	complete := d.printed != roles{} && ended && !d.torn
	d.complete = append(d.complete, complete)
	for _, device := range d.order {
		if device.gauges == nil && device.figures != [roleCount]float64{} {
			d.wake(s, device)
		}
		if complete {
			device.printed = d.printed
		}
		if device.gauges != nil {
			for i, value := range device.printed.valuesOf(device.figures) {
				s.set(device.gauges[i], value)
			}
		}
		device.figures, device.printed = [roleCount]float64{}, roles{}
	}
	d.printed, d.torn = roles{}, false
}

// wake gives a device its gauges, and the values of an idle one in the reports so far.
func (d *disks) wake(s *series, device *disk) {
	for i, idle := range d.printed.valuesOf([roleCount]float64{}) {
		g := s.newGauge(diskMetrics[i], device.name)
		s.fill(g)
		for report, complete := range d.complete {
			if complete {
				g.Values[report] = idle
			}
		}
		device.gauges = append(device.gauges, g)
	}
}

// valuesOf has NaN for what iostat was not asked to print, and for the wait where there was no request to have one.
func (printed *roles) valuesOf(f [roleCount]float64) [len(diskMetrics)]float64 {
	of := func(r role) float64 {
		if !printed[r] {
			return math.NaN()
		}
		return f[r]
	}
	wait := of(anyWait)
	switch count := f[reads] + f[writes]; {
	case count+f[requests] == 0:
		wait = math.NaN()
	case printed[readWait] && printed[writeWait] && count > 0:
		wait = (f[reads]*f[readWait] + f[writes]*f[writeWait]) / count
	}
	return [...]float64{of(bytesRead), of(bytesWritten), wait, of(busy)}
}

// keepBusiest leaves out the devices that were idle throughout, and of too many others those that did least.
// The time that they were busy decides, since a disk that hangs moves few bytes.
func keepBusiest(stream *text.Stream, b *block.Block) {
	type load struct{ busy, bytes float64 }
	loads := map[string]load{}
	var names []string
	for _, g := range b.Watch.Gauges {
		l, seen := loads[g.Device]
		if !seen && g.Device != "" {
			names = append(names, g.Device)
		}
		for _, value := range g.Values {
			switch {
			case math.IsNaN(value):
			case g.Metric.Name == metric.DeviceBusy.Name:
				l.busy += value
			default:
				l.bytes += value
			}
		}
		loads[g.Device] = l
	}
	names = slices.DeleteFunc(names, func(name string) bool { return loads[name] == load{} })
	slices.SortStableFunc(names, func(x, y string) int {
		return cmp.Or(cmp.Compare(loads[y].busy, loads[x].busy), cmp.Compare(loads[y].bytes, loads[x].bytes))
	})
	if len(names) > mostDevices {
		stream.Note(b.FirstLine, note.SamplesLeftOut.Say("Of %d devices at work, the %d busiest were kept, and not %s.",
			len(names), mostDevices, phrase.Listed(names[mostDevices:], 4)).Advise("Name the devices of the database after iostat's options."))
		names = names[:mostDevices]
	}
	b.Watch.Gauges = slices.DeleteFunc(b.Watch.Gauges, func(g block.Gauge) bool { return g.Device != "" && !slices.Contains(names, g.Device) })
	if len(names) > 0 {
		b.Content += " of " + unit.Plural(len(names), "device")
	}
}
