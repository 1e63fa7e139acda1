package unit_test

import (
	"testing"

	"github.com/pgverdict/pgverdict/internal/unit"
)

func TestSpellingsOfOneSettingAreTheSame(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"128MB", "16384"}: true, {"300", "5min"}: true, {"1.10", "1.1"}: true, {"on", "1"}: true, {"ISO, MDY", "iso, mdy"}: true,
		{"128MB", "16385"}: false, {"17.1", "17.10"}: false, {"on", "off"}: false, {"4", "8"}: false,
	} {
		if got := unit.SameSetting(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
