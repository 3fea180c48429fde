package title

import (
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// cue is a set of things that the words of a part suggest.
type cue uint16

const (
	advert      cue = 1 << iota // wherever it stands
	message                     // an ident or the station speaking, wherever it stands
	advertWord                  // an advert in the artist's place, but a possible song
	messageWord                 // a message in the artist's place, but a possible song
	noArtist
	noName
	pitch     // the vocabulary of slogans
	praise    // a word of slogans and songs alike; two make a pitch
	contact   // goes with a phone number
	programme // a show or a talk
	album
	label
	version // a note on the recording, such as "Live"
	radio   // sounds like a station
	dial    // holds a frequency
)

// wholeParts holds the keys that are all of a part, apart from a number at its end.
//
//nolint:misspell // many languages
var wholeParts = vocabulary(map[cue]string{
	advertWord: `ad, ads, advert, adverts, advertisement, advertisements, advertising, advertiser, commercial, commercials, spot, spots, sponsor,
		werbung, pub, publi, publicite, publicidad, publicidade, pubblicita, reclame, reclama, reclamy, reklam, reklama, reklamy, reklame, reklamlar,
		comercial, comerciales, comerciais, anuncio, anuncios, tanda, mainos, mainokset, iklan, publicitate, реклама, διαφημισεισ, διαφημιση, 广告, 廣告, 광고`,
	messageWord: `id, ids, ident, idents, liner, liners, promo, promos, bumper, sweep, imaging, img, psa, id psa, toth, toh, voice track, voicetrack, vt,
		announcement, announcements, non music, on air, vinheta, cuna, separador, continuidad, identificacion, identificacao, indicatif, indicativo, sigla, stacco, habillage, отбивка, заставка, анонс,
		news, the news, local news, world news, news update, news and weather, weather, weather forecast, traffic report, traffic and weather,
		nachrichten, wetter, verkehr, verkehrsmeldungen, verkehrsservice, nieuws, het nieuws, weerbericht, verkeer, infos, les infos, le journal, meteo, actualites,
		noticias, noticiero, informativo, boletin, notizie, notiziario, giornale radio, wiadomosci, pogoda, zpravy, spravy, hirek, stiri, haberler, nyheter, nyheder, uutiset,
		новости, погода, новини, ειδησεισ`,
	noArtist: `?, unknown, unknown artist, unknown author, no artist, artist, artist name, various, various artists, various artist, va, v a, varios, varios artistas,
		verschiedene interpreten, artistes divers, artisti vari, artiste inconnu, artista desconocido, artista desconhecido, interprete desconocido, artista sconosciuto,
		inconnu, desconocido, desconhecido, sconosciuto, unbekannt, unbekannter interpret, unbekannter kunstler, onbekend, onbekende artiest, nieznany, nieznany wykonawca,
		неизвестен, неизвестный исполнитель, невідомий виконавець, αγνωστο, αγνωστοσ, αγνωστοσ καλλιτεχνησ, ismeretlen, ismeretlen eloado, bilinmeyen sanatci, neznamy interpret,
		okand artist, ukendt kunstner, ukjent artist, tuntematon esittaja, artist necunoscut, nepoznat izvodac, 未知艺术家, 不明なアーティスト, scanning,
		 null, undefined, n a, untitled artist, airtime, libretime, azuracast, radiologik, radioboss, mairlist, zararadio, sam broadcaster, autodj, auto dj, radionomy, automation, emission, sendung, programa, programma,
		now playing, now live, live stream, livestream, live broadcast, stream, track, audiotrack, audio track`,
	noName: `unknown, unknown title, unknown track, no title, null, undefined, station offline, stream offline, default user, song title, youtube, live stream, livestream, autodj`,
})

// phrases holds what counts anywhere in a part.
//
//nolint:misspell // many languages
var phrases = byFirstWord(vocabulary(map[cue]string{
	advert: `adbreak, adwtag, adswizz, targetspot, adcontext, spot block, ad break, commercial break, advert break, ad insertion, adinsert, ad marker, ad trigger, advert trigger,
		preroll, midroll, after this break, after these messages, sponsored by, werbespot, funkspot, werbeblock, werbepause, reclameblok, spot publicitario, espacio publicitario,
		pausa publicitaria, tanda comercial, corte comercial, intervalo comercial, bloco comercial, page de pub, ecran pub, spot pubblicitario, blok reklamowy, рекламный блок, рекламная пауза`,
	message: `jingles, jingl, sweeper, sweepers, station id, stationid, id station, legal id, station ident, station promo, top of the hour, top of hour, top horaire, time signal,
		time announcement, vinheta, vinhetas, hora certa, locucao, senal horaria, senales horarias, top heure, segnale orario, джингл, dzingiel,
		youre listening to, you are listening to, your listening to, thanks for listening, thank you for listening, thanks for tuning, stay tuned to, luistert naar, vous ecoutez,
		sie horen, estas escuchando, voce esta ouvindo, stai ascoltando, state ascoltando, вы слушаете, слухаєте,
		visit our, visit us, check our, our site, our website, follow us on, like us on, find us on, download our, our app, online requests, contattaci, siguenos, suivez nous, retrouvez nous,
		voice drop, dj drop, artist drop, news bed, music bed, show opener, news opener, programmhinweis, programmhinweise,
		info goes here, your station name, your slogan, temporarily unavailable, технический перерыв, flash info, flash infos, meteo nationale, news bulletin, news report, newsreport, news headlines,
		sky news, bbc news, fox news, npr news, cnn news, abc news, cbs news, anp nieuws, nos journaal, degrees f, degrees c, with a low around, with a high near`,
	pitch: `hits, non stop, nonstop, 24 7, 24h, 24hours, superstation, playlist, variety, favorites, favourites, classics, oldies, commercial free, music mix, new music, music only,
		60s, 70s, 80s, 90s, sender, tubes, exitos, sucessos, successi, przeboje, хиты`,
	praise: `hit, best, great, greatest, more, home of, music, station, sound, sounds, online, musik, beste, besten, mehr, dein, deine, muziek, musique, meilleur, meilleure,
		musica, mejor, mejores, melhor, muzyka, muzica, музыка, лучшая, эфир`,
	contact:   `call, line, text, sms, whatsapp, viber, tel, phone, hotline, studio, telefon, telefono, telefone, bel, llama, llamanos, ligue, appelez, тел`,
	programme: `podcast, hour 1, hour 2, hour 3, hour 4, radio show, radioshow, breakfast show, morning show`,
	album: `greatest hits, very best, anthology, collection, compilation, compilations, box set, boxset, symphonies, concertos, sonatas, the definitive, the ultimate, the singles,
		anniversary edition, expanded edition, special edition, thats what i call, grandes exitos, lo mejor de, das beste, cd1, cd2, cd 1, cd 2, hits of, top 100, top 40, the essential, the complete,
		deluxe edition, deluxe version, series, original soundtrack, game soundtrack, picture soundtrack, ost`,
	label: `records, recordings, entertainment, music group`,
	version: `live, remix, rmx, mix, edit, version, remaster, remastered, acoustic, instrumental, unplugged, dub, demo, mono, stereo, single, extended, rework, bootleg, vip, mixed,
		from, part, pt, reprise, ao vivo, en vivo, en directo, session, sessions, feat, ft, featuring, bonus,
		re work, reworks, mashup, mash up, sped up, slowed, karaoke, acapella, a cappella, acustica, acustico, versao, versione, ver`,
}))

func vocabulary(lists map[cue]string) map[string]cue {
	all := map[string]cue{}
	for c, list := range lists {
		for entry := range strings.SplitSeq(list, ",") {
			all[fold.Key(entry)] |= c
		}
	}
	return all
}

type phrase struct {
	text string
	cues cue
}

func byFirstWord(all map[string]cue) map[string][]phrase {
	index := map[string][]phrase{}
	for text, c := range all {
		first, _, _ := strings.Cut(text, " ")
		index[first] = append(index[first], phrase{text, c})
	}
	return index
}

func startsWithWords(key, words string) bool {
	return strings.HasPrefix(key, words) && (len(key) == len(words) || key[len(words)] == ' ')
}

func cuesIn(key string) cue {
	stem := strings.TrimRight(key, "0123456789 ")
	if n := len(key); n > 3 && stem == key && startsWithDigit(key[n-2:]) { // "ID 6a"
		stem = strings.TrimRight(key[:n-1], "0123456789 ")
	}
	found := wholeParts[stem]
	if stem != key {
		found |= numbered(stem)
	}
	before := ""
	for rest := key; rest != ""; {
		word, after, _ := strings.Cut(rest, " ")
		for _, p := range phrases[word] {
			if startsWithWords(rest, p.text) {
				if found&p.cues&praise != 0 {
					found |= pitch
				}
				found |= p.cues
			}
		}
		found |= wordCues(before, word, after)
		before, rest = word, after
	}
	return found
}

// numbered reads a part such as "Track 7" or "Liner 2", which is no song on either side.
func numbered(stem string) cue {
	switch stem {
	case "track", "audiotrack", "audio track", "pista", "piste", "faixa", "traccia", "titel", "spur", "utwor", "sciezka", "дорожка", "трек", "κομματι":
		return noName
	case "ident", "liner", "promo", "bumper", "sweep", "id":
		return message
	}
	return 0
}

// wordCues covers the words whose sense depends on their neighbours.
func wordCues(before, word, after string) cue {
	next, _, _ := strings.Cut(after, " ")
	switch bare := strings.TrimRight(word, "0123456789"); {
	case bare == "jingle":
		if strings.HasPrefix(next, "bell") || next == "jangle" || next == "jingle" || before == "jingle" || next == "rock" && after == next {
			return 0
		}
		return message
	case bare == "promo" && before == "" && next != "" && next != "only", bare == "liner" && before == "" && next != "notes":
		return message
	case before == "" && next != "" && (word == "pubblicita" || word == "publicidad" || word == "publicidade" || word == "werbung"):
		return advertWord
	case (bare == "vol" || bare == "volume" || bare == "disc") && (bare != word || isNumeral(next)):
		return album
	case instalments[bare] && (bare != word && len(word)-len(bare) > 1 || isNumber(next) && len(next) < 4), bare == "chapter" && strings.HasPrefix(next, "0"),
		word == "show" && before != "" && isNumber(next) && len(next) == 3:
		return programme
	case word == "best" && next == "of":
		if whose, _, _ := strings.Cut(strings.TrimPrefix(after, "of "), " "); !slices.Contains([]string{"you", "me", "my", "us", "both", "times", "friends"}, whose) {
			return album
		}
	case bare == "fm" && (before != "" || next != ""), len(word) > 3 && strings.HasSuffix(word, "fm"), word == "mhz":
		if isNumber(before) || word[0] <= '9' || isNumber(next) && (len(next) == 3 || next >= "87") {
			return radio | dial
		}
		return radio
	case isRadio(bare) && next != "edit" && next != "mix" && next != "version" && next != "remix" && next != "cut":
		return radio
	}
	return 0
}

var instalments = wordSet(`episode ep episodio folge aflevering odcinek puntata sendung выпуск`)

func isNumeral(word string) bool {
	return isNumber(word) || word != "" && strings.Trim(word, "ivx") == "" || word == "one" || word == "two" || word == "three"
}

func isRadio(word string) bool {
	switch word {
	case "radyo", "raadio", "antenne", "radia":
		return true
	case "radiohead", "radioactive", "radioactivity", "radioactivo", "radioactiva", "radioaktiv", "radiorama", "radios", "radioedit", "radiomix", "radioversion":
		return false
	}
	return strings.HasPrefix(word, "radio") || strings.HasSuffix(word, "radio") || strings.Contains(word, "радио") || strings.Contains(word, "радіо")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
