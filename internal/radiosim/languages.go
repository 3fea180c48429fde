package radiosim

// language holds the words from which names in one language are made. Lists are split at "|".
// Artists and stations are built on coined words, so that none is meant for a real one.
type language struct {
	name      string
	countries string
	share     int // of a hundred stations
	songs     int

	coined, acts     string // a pattern in acts takes a coined word
	subjects, titles string // a pattern in titles takes a subject
	places, stations string // a pattern in stations takes a place
}

// languages starts with the one whose songs are played everywhere.
func languages() []language {
	return []language{{
		name: "english", countries: "US|US|GB|GB|CA|AU|IE|NZ", share: 40, songs: 1000,
		coined: "Quillon|Velmora|Oskerry|Tindlewick|Marrowby|Fennimar|Halcott|Brindlow|Corvessa|Dunmarrow|Elsmoor|" +
			"Farrowlin|Glimmerton|Harrowmere|Isquith|Junivar|Kestwick|Lorrimay|Mossendale|Nettlewyn|Orlavey|Pellworth",
		acts: "The %s Lanterns|%s Tide|%s & the Night Buses|%s Parade|Little %s|%s Social Club|North of %s|%s Almanac|The %s Five",
		subjects: "Paper Ferry|Low Tide|Last Tram|Blue Kitchen|Slow Comet|Porch Light|Winter Orchard|Borrowed Coat|" +
			"Open Window|Copper Moon|Sunday Rain|Salt Road|Quiet Engine|Neon Garden|Empty Pier|Long Weekend|Glass River|" +
			"Morning Post|Velvet Static|Wild Signal|Second Summer|Midnight Market|Folded Map|Silver Bicycle|Old Lighthouse|" +
			"Northern Line|Honey Season|Distant Thunder|Secret Staircase|Yellow Raincoat|Sleeping City|Electric Meadow|" +
			"Harbour Wall|Falling Snow|Cinnamon Sky|Crooked Mile|Painted Door|Rooftop Choir|Lost Postcard|Amber Hour|" +
			"Tin Roof|Late Ferry|Green Room|Country Mile|Pocket Radio|Evening Swim|First Frost|Corner Café|Night Train|Apple Tree",
		titles: "%s|The %s|%s Blues|%s Waltz|Back to the %s|Song for the %s|Don't Forget the %s|Goodbye, %s|" +
			"Dreaming of the %s|After the %s|%s Serenade|One More %s|You and the %s|Waiting for the %s|%s (Live)|" +
			"My %s|Beyond the %s|%s Lullaby|Love and the %s|Hello, %s|Chasing the %s|Our %s|Ballad of the %s|That %s Feeling",
		places: "Wrenhollow|Larkmere|Thistlebay|Amberquay|Fernwhistle|Mistlecove|Pebblewick|Saltmarrow|Willowmarch|" +
			"Copperfen|Heronsway|Maplequill|Otterlight|Brackenvale|Cloverstrand|Driftmoor|Emberholt|Foxmeadow|Gullhaven|Hazelbrim",
		stations: "Radio %s|%s FM|%s Radio|The Sound of %s|%s Wireless|%s Community Radio|%s One|%s After Dark",
	}, {
		name: "italian", countries: "IT", share: 7, songs: 120,
		coined: "Velmarina|Quillone|Brumalia|Tramontella|Orsavento|Nebbiarosa", acts: "%s|Orchestra %s|I Ragazzi di %s|Trio %s",
		subjects: "Un caffè|La città|L'ultimo treno|Una lettera|Il faro|La pioggia|Due biciclette|La felicità|Il vento|Una finestra|La luna|Un segreto",
		titles:   "%s d'estate|%s a mezzanotte|%s sul mare|%s di carta|%s per te|%s in aprile|%s senza nome|%s tra le nuvole|%s di domenica|%s all'alba|%s e poi più|%s in tasca",
		places:   "Valdiluna|Portobrina|Collevento|Marechiara|Fontelieve|Rivaquieta", stations: "Radio %s|%s FM|Onda %s|Rete %s|Antenna %s",
	}, {
		name: "german", countries: "DE|DE|AT|CH", share: 8, songs: 120,
		coined: "Möwenfunk|Nebelwiese|Flüsterkai|Tannenglüh|Kieselgrün|Dämmerhof", acts: "%s|Kapelle %s|%s Quartett|Die Kinder von %s",
		subjects: "Grüße|Die Fähre|Ein Fahrrad|Der Frühling|Zwei Träume|Die Straße|Ein Lied|Der Leuchtturm|Das Glück|Die Brücke|Ein Brief|Der Mond",
		titles:   "%s im Regen|%s aus Papier|%s für dich|%s am Meer|%s um Mitternacht|%s im März|%s ohne Namen|%s über den Dächern|%s am Sonntag|%s im Nebel|%s von gestern|%s im Schnee",
		places:   "Lindenglanz|Möwenau|Birkenklang|Funkelbach|Wolkenried|Amselgrün", stations: "Radio %s|%s FM|Welle %s|Antenne %s|Stadtfunk %s",
	}, {
		name: "french", countries: "FR|FR|BE|CA", share: 7, songs: 120,
		coined: "Brumeval|Clairélune|Orvanelle|Pluviane|Solférine|Mirabrume", acts: "%s|Les Enfants de %s|Trio %s|Fanfare %s",
		subjects: "Un café|La marée|Le dernier métro|Une étoile|Le phare|L'été|Deux vélos|Un rêve|La fenêtre|Le cœur|Une lettre|La forêt",
		titles:   "%s à minuit|%s de papier|%s sous la pluie|%s pour toi|%s en décembre|%s sans nom|%s sur les toits|%s du dimanche|%s à l'aube|%s d'hier|%s en hiver|%s au loin",
		places:   "Valbrume|Rivedouce|Montlueur|Clairécume|Boisétoile|Port-Alizé", stations: "Radio %s|%s FM|Fréquence %s|Ondes de %s|La Voix de %s",
	}, {
		name: "spanish", countries: "ES|MX|AR|CO|CL", share: 8, songs: 120,
		coined: "Brumaluz|Velamar|Quillón|Solañil|Nubelinda|Marañil", acts: "%s|Los Faros de %s|Orquesta %s|Dúo %s",
		subjects: "Un café|La canción|El último tren|Una carta|El jardín|La montaña|Dos sueños|El corazón|La ventana|Un otoño|La marea|El balcón",
		titles:   "%s de papel|%s a medianoche|%s bajo la lluvia|%s para ti|%s en abril|%s sin nombre|%s junto al mar|%s de mañana|%s al amanecer|%s de ayer|%s en silencio|%s del sur",
		places:   "Vallebruma|Puertoluna|Montealba|Ríosereno|Cañaluz|Bahíañil", stations: "Radio %s|%s FM|Onda %s|La Voz de %s|%s Estéreo",
	}, {
		name: "portuguese", countries: "BR|BR|PT", share: 5, songs: 120,
		coined: "Marévia|Luarzal|Ventolá|Garoália|Solimbé|Brisaçu", acts: "%s|Banda %s|Trio %s|Os Faróis de %s",
		subjects: "Uma canção|O verão|A jangada|O coração|Um café|A manhã|Dois sonhos|O farol|A estação|Uma carta|O quintal|A maré",
		titles:   "%s de papel|%s à meia-noite|%s na chuva|%s pra você|%s em março|%s sem nome|%s à beira-mar|%s de domingo|%s ao luar|%s de ontem|%s em silêncio|%s do sertão",
		places:   "Valeluar|Portobrisa|Serralva|Marédoce|Riomanso|Ventoazul", stations: "Rádio %s|%s FM|Onda %s|A Voz de %s",
	}, {
		name: "russian", countries: "RU|RU|KZ", share: 5, songs: 120,
		coined: "Туманель|Снегоцвет|Ветролёт|Лунопарус|Звездопарк|Речезвон", acts: "%s|Ансамбль %s|Трио %s|Оркестр %s",
		subjects: "Паром|Последний трамвай|Письмо|Маяк|Тёплый дождь|Весна|Два окна|Ветер|Песня|Старый мост|Звезда|Сад",
		titles:   "%s в полночь|%s из бумаги|%s для тебя|%s у моря|%s в апреле|%s без имени|%s над городом|%s на рассвете|%s в тумане|%s за рекой|%s в тишине|%s на память",
		places:   "Светлоречье|Тихозёрье|Ясноборье|Луногорье|Снежнополье|Ветроград", stations: "Радио %s|%s FM|Волна %s|Студия %s",
	}, {
		name: "japanese", countries: "JP", share: 5, songs: 120,
		coined: "キリノネ|ホシフネ|ツキミドリ|アメノハコ|ソラクジラ丸|ユキホタル堂", acts: "%s|%s楽団|%sトリオ|%sと夜汽車",
		subjects: "紙の船|終電|灯台|手紙|自転車|喫茶店|流れ星|観覧車|坂道|ラジオ|雨音|約束",
		titles:   "真夜中の%s|夏色の%s|君と%s|さよなら%s|四月の%s|海辺の%s|名もない%s|夜明けの%s|日曜日の%s|%sのワルツ|遠い%s|%sの記憶",
		places:   "ほしなぎ|つきしろ浜|かぜみ野|あおしずく|ゆめみ坂|きりさと", stations: "ラジオ%s|FM%s|%s放送|%sウェーブ",
	}, {
		name: "korean", countries: "KR", share: 5, songs: 120,
		coined: "안개나루|별빛여울목|달무리섬|구름정거장|새벽종이배|바람다락", acts: "%s|%s 밴드|%s 트리오|%s 악단",
		subjects: "종이배|막차|등대|편지|자전거|골목길|별똥별|우산|창문|라디오|빗소리|약속",
		titles:   "한밤의 %s|여름날의 %s|너와 %s|안녕, %s|사월의 %s|바닷가의 %s|이름 없는 %s|새벽의 %s|일요일의 %s|%s 왈츠|오래된 %s|%s의 기억",
		places:   "별나루|달여울|솔바람골|물안개뜰|노을섬|구름재", stations: "라디오 %s|%s FM|%s 방송|%s 웨이브",
	}, {
		name: "turkish", countries: "TR", share: 5, songs: 120,
		coined: "Sisliyaka|Işıkdüşü|Yelgüncesi|Martıçağı|İncirgöğü|Ayçıkmazı", acts: "%s|Grup %s|%s Üçlüsü|%s Orkestrası",
		subjects: "Kâğıt Gemi|Son Vapur|Işık|Mektup|İskele|Yağmur|Rüzgâr|Şarkı|Sokak|Gökyüzü|Bahçe|Yıldız",
		titles:   "Gece Yarısı %s|Mavi %s|Senin İçin %s|Elveda %s|Nisanda %s|Uzaktaki %s|İsimsiz %s|Şafakta %s|Eski %s|%s ve Sen|Sessiz %s|Yine %s",
		places:   "Işıkkoy|Yelpınar|Sisova|Martıburnu|Gündüşü|İncirliyaka", stations: "Radyo %s|%s FM|%s Radyosu|Kanal %s",
	}, {
		name: "arabic", countries: "EG|MA|JO|TN", share: 5, songs: 120,
		coined: "نسمار|قمرونة|ضبابيل|موجانا|فجرينا|رملوان", acts: "%s|فرقة %s|ثلاثي %s|أوركسترا %s",
		subjects: "قارب|رسالة|منارة|أغنية|نافذة|مطر|قمر|طريق|حديقة|نجمة|قهوة|حلم",
		titles:   "%s من ورق|%s في منتصف الليل|%s لك|%s على البحر|%s في نيسان|%s بلا اسم|%s فوق المدينة|%s عند الفجر|%s في الضباب|%s من الأمس|%s في الشتاء|%s للذكرى",
		places:   "نسيمان|وادي القناديل|مرسى الغيم|واحة النغمات|تل الياسمينة|شط الفوانيس", stations: "راديو %s|إذاعة %s|صوت %s|%s إف إم",
	}}
}
