package incident

import "github.com/pgverdict/pgverdict/measure"

// IsRough reports a stall that was seen in such long intervals that its length is to be told as "at least".
func IsRough(stall measure.Stall) bool { return stall.Resolution > stall.Duration/10 }

// IsUnfinished reports an event whose end the log lacks, so that its duration is only the least.
func IsUnfinished(e measure.Event) bool { return e.Values["unfinished"] != 0 }
