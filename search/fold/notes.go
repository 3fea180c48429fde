package fold

import "strings"

// bareName takes the guests and the idle notes out of a title.
func bareName(name string) (bare string, guests []string) {
	for {
		shorter, guest := cutGuest(name)
		if shorter == name {
			shorter = cutNote(name)
		}
		if shorter = strings.TrimSpace(shorter); shorter == name || shorter == "" {
			return name, guests
		}
		if name = shorter; guest != "" {
			guests = append(guests, guest)
		}
	}
}

// cutGuest removes the first "feat. B", which ends at a bracket or a dash.
func cutGuest(name string) (rest, guest string) {
	start, from := guestMark(name, false)
	if start < 0 {
		return name, ""
	}
	end, open := len(name), strings.LastIndexAny(name[:start], "([")
	inside := open >= 0 && closing(name, open) >= from
	if inside {
		end = closing(name, open)
	} else if i := strings.IndexAny(name[from:], "(["); i >= 0 {
		end = from + i
	}
	whole := end
	if i := strings.Index(name[from:end], " - "); i >= 0 {
		end = from + i
	}
	guest = strings.TrimSpace(name[from:end])
	head, tail := strings.TrimRight(name[:start], " ,-"), name[end:]
	switch {
	case namesVersion(guest): // no telling where the guest ends in "feat. B Club Mix"
		return name, ""
	case inside && len(head) == open+1 && end == whole:
		return join(name[:open], name[min(end+1, len(name)):]), guest
	case inside && len(head) == open+1:
		return head + tail[len(" - "):], guest
	case inside:
		return head + tail, guest
	}
	return join(head, tail), guest
}

func namesVersion(s string) bool {
	return hasSuffix(s, " remix") || hasSuffix(s, " mix") || hasSuffix(s, " rmx") || hasSuffix(s, " live") || hasSuffix(s, " dub")
}

func join(head, tail string) string {
	return strings.TrimSpace(head) + " " + strings.TrimSpace(tail)
}

// closing finds the end of the bracket at open. A title cut short has none, and gives its length.
func closing(s string, open int) int {
	depth := 0
	for i := open; i < len(s); i++ {
		switch s[i] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

// cutNote removes one idle note: in brackets, after a dash, or just at the end.
func cutNote(name string) string {
	for open := 1; open < len(name); open++ {
		if name[open] != '(' && name[open] != '[' {
			continue
		}
		end := closing(name, open)
		note := name[open+1 : end]
		if idle(note) {
			return join(strings.TrimRight(name[:open], " -"), name[min(end+1, len(name)):])
		}
		if kept := cutIdleEnd(note); kept != note {
			return name[:open+1] + kept + name[end:]
		}
		open = end
	}
	for at := 0; ; {
		i := strings.Index(name[at:], " - ")
		if i < 0 {
			break
		}
		at += i + len(" - ")
		if open := strings.LastIndexAny(name[:at], "(["); open >= 0 && closing(name, open) >= at {
			continue // a note in brackets was read above
		}
		end := len(name)
		for _, stop := range [...]string{" - ", " (", " ["} {
			if i := strings.Index(name[at:end], stop); i >= 0 {
				end = at + i
			}
		}
		if note := name[at:end]; idle(note) {
			return name[:at-len(" - ")] + name[end:]
		} else if kept := cutIdleEnd(note); kept != note {
			return name[:at] + kept + name[end:]
		}
	}
	undated := name
	if at := strings.LastIndexByte(name, ' '); at > 0 && isYear(name[at+1:]) {
		undated = name[:at]
	}
	for _, note := range [...]string{" radio edit", " radio version", " album version", " single version", " original mix", " remastered"} {
		// "Song - Tern Radio Edit" is Tern's version.
		if hasSuffix(undated, note) && !strings.ContainsAny(name, "-([") {
			return undated[:len(undated)-len(note)]
		}
	}
	return name
}

// cutIdleEnd shortens "Live / 2011 Remaster" and "Tern Remix Radio Edit". The year of a concert stays.
func cutIdleEnd(note string) string {
	for i := 1; i < len(note)-1; i++ {
		head := strings.TrimRight(note[:i], " ")
		apart := strings.IndexByte("/;,", note[i]) >= 0 || note[i] == '-' && note[i-1] == ' ' || note[i] == ' ' && hasSuffix(head, "remix")
		if apart && head != "" && !isNumber(strings.TrimSpace(note[i+1:])) && idle(note[i+1:]) {
			return head
		}
	}
	return note
}

// idle reports whether a note tells only how a recording was cut, mastered or published.
func idle(note string) bool {
	key := Key(note)
	if isYear(key) || (hasPrefix(key, "prod ") || hasPrefix(key, "produced by ")) && !namesVersion(key) {
		return true
	}
	telling := false
	for word := range strings.SplitSeq(strings.Replace(key, "re master", "remaster", 1), " ") {
		switch word {
		case "radio", "radioedit", "radiomix", "radioversion", "edit", "edited", "single", "singleversion", "album", "albumversion", "lp", "original",
			"explicit", "clean", "dirty", "censored", "uncensored", "mono", "stereo", "bonus", "deluxe",
			"official", "oficial", "officiel", "offizielles", "ufficiale", "video", "videoclip", "musikvideo", "audio", "lyric", "lyrics", "letra",
			"visualizer", "visualiser", "hd", "hq", "4k", "1080p", "720p", "kbps", "320kbps", "клип":
			telling = true
		case "version", "versao", "versione", "ver", "mix", "cut", "track", "edition", "digital", "digitally", "short", "main", "7", "45", "inch", "320",
			"music", "clip", "with", "in", "us", "uk", "anniversary", "super", "en", "официальный":
		default:
			if strings.HasPrefix(word, "remaster") {
				telling = true
			} else if nth, ordinal := strings.CutSuffix(word, "th"); !isYear(word) && (!ordinal || !isNumber(nth)) {
				return false
			}
		}
	}
	return telling
}

func isYear(s string) bool {
	return len(s) == 4 && isNumber(s) && (s[:2] == "19" || s[:2] == "20" && s[2] <= '3')
}
