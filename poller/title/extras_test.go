package title

import "testing"

func TestAlbumsAndCounters(t *testing.T) {
	checkAll(t, Station{Name: "Harbour FM - Night Boat"}, map[string][]string{
		"Ida Marsh|Slow Boat": {
			"Ida Marsh - Slow Boat - Quay Hits", "Ida Marsh - Slow Boat - Ports EP", "Ida Marsh - Ports 1971-1984 - Slow Boat", "Ida Marsh - Ports - 04 Slow Boat",
			"Ida Marsh - Slow Boat (Clean) - Ports", "Quay Hits - Ida Marsh - Slow Boat", "Harbour FM - Night Boat - Ida Marsh - Slow Boat",
			"Ida Marsh - Slow Boat - Ports Vol. 3", "003 Ida Marsh - Slow Boat", "Ida Marsh - Slow Boat (96kbps, 200 seconds)", "Ida Marsh - Slow Boat (album: Ports) -",
			"Ida Marsh - Slow Boat @quayside", "Ida Marsh - Slow Boat **Tern77**", "Ida Marsh - Slow Boat Harbour Radio", "Ida Marsh - Slow Boat on quay.com",
			"Ida Marsh 'Slow Boat'", "Ida Marsh # Slow Boat.mp3", "Ida_Marsh---Slow_Boat",
		},
		"Ida Marsh|Slow Boat (Dusk)":       {"Ida Marsh - Slow Boat (Dusk) - Slow Boat", "Ida Marsh - Slow Boat (Dusk) [dusk]"},
		"Ida Marsh|Row Me Home":            {"Ida Marsh - Row Me Home 143"},
		"Ida Marsh feat. Tern|Row Me Home": {"Ida Marsh - Row Me Home (feat. Tern) 27"},
	})
	checkAll(t, Station{Name: "HarbourHits"}, map[string][]string{"Ida Marsh|Row Me Home": {"Ida Marsh - Row Me Home 74"}})
}

func TestAlbumAndCounterHabits(t *testing.T) {
	kept := []string{"Ida Marsh - Slow Boat - Live", "Ida Marsh - Suite - II. Andante", "Ida Marsh - Slow Boat, Pt. 2"}
	for raw, st := range map[string]Station{
		"Ida Marsh - Slow Boat - Ports": {Suffixes: []string{Album}},
		"Ida Marsh - Ports - Slow Boat": {Prefixes: []string{Album}},
		"Ida Marsh - Slow Boat 7":       {Suffixes: []string{Counter}},
	} {
		checkAll(t, st, map[string][]string{"Ida Marsh|Slow Boat": {raw}})
		checkUnchanged(t, st, kept...)
	}
}

func checkUnchanged(t *testing.T, st Station, raws ...string) {
	t.Helper()
	for _, raw := range raws {
		if got := Parse(raw, false, st); got.Artist+" - "+got.Name != raw {
			t.Errorf("%q: got %s", raw, summary(got))
		}
	}
}

func TestWhatTellsSongsApartStays(t *testing.T) {
	checkUnchanged(t, Station{Name: "Harbour FM"},
		"Tern - Quay Beats 212", "Tern - Row Me Home 94", "Tern - Meet Me in Room 214", "Tern - Row Me Home 2", "Tern - 5. Sinfonie", "Tern - 3. Klavierkonzert",
		"Tern - Turn Down the Volume - Ports", "Tern - Kiln - Tern Revisit", "Tern - Kiln (Quay Session, 14 Mar 2021)", "Tern - Kiln (Ports - Quay Songs / 1974)",
		"Tern - Suite - 02 Allegro", "Tern - Kiln [Oska Klub Radio]", "Terns on the Radio - Kiln", "Oska Radio, Tern - More Kiln", "Lost In A Kiln - Lost In A Kiln",
		"Tern (@sea @dawn) - Kiln", "Tern - Chapter 9", "All Tern Radio - Kiln", "Tern - Love on the Radio",
	)
	checkUnchanged(t, Station{Name: "Tern"}, "Tern - Row!", "Tern - Row! Row! Row!", "Tern - Radio Nights")
}

func TestIdentsAndProgrammes(t *testing.T) {
	checkAll(t, Station{Name: "Harbour Lights Evening Moods"}, map[string][]string{
		"station": {
			"Harbour Lights - Evening moods from the quay", "Quay Radio Network - Short", "Harbour Presents - Ida Marsh", "Quay 91,5 - Wet feet", "Quay Imaging - Dusk",
			"Ida Marsh - Ida voice drop", "Radio - Quay",
		},
		"ad": {"Quay Tyres Commercial - Spring"},
		"unknown": {
			"Tern - Quay Beats Episode 12", "Tern - Quay Party 2021.03.04 Dock", "Tern - Chapter 03 - The Kiln", "Quay Show 112 - Ida Marsh", "Wet Feet Music - Wet Feet Music",
			"Quay Police - 460.1250", "Ismeretlen előadó - Kiln", "Tern - Unknown",
		},
	})
	checkAll(t, Station{Name: "Wet Feet Quay"}, map[string][]string{
		"station":             {"Wet Feet - Quay - all day long", "QUY91.5 - The Tide", "TernFM - Dusk 2"},
		"ad":                  {"Quay - [ADV]: New tyres"},
		"unknown":             {"RadioBOSS - Broadcast", "Tern - stream"},
		"Ida Marsh|Slow Boat": {"Ida Marsh - Slow Boat (WFQ)", "Ida Marsh - Slow Boat [Replay]", "Ida Marsh - Slow Boat Single Version 1988"},
		"ida marsh|slow boat": {"04-va-ida_marsh-slow_boat.mp3"},
	})
	checkAll(t, Station{Name: "Quayside"}, map[string][]string{"station": {"Quayside - Wet feet all day!", "Quayside - quaysideV2"}})
}
