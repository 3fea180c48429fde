package radiosim

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// DirectoryRecord is what a World needs of a radio-browser station.
type DirectoryRecord struct {
	StationUUID string `json:"stationuuid"`
	Name        string `json:"name"`
	URL         string `json:"url"`
	Codec       string `json:"codec"`
	Bitrate     int    `json:"bitrate"`
	HLS         int    `json:"hls"` // 0 or 1
	CountryCode string `json:"countrycode"`
}

// ReadDirectory reads a JSON array of radio-browser stations, plain or gzipped.
func ReadDirectory(r io.Reader) ([]DirectoryRecord, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("unzip the directory: %w", err)
		}
		r = unzipped
	}
	var records []DirectoryRecord
	if err := json.NewDecoder(r).Decode(&records); err != nil {
		return nil, fmt.Errorf("read the directory as a JSON array of stations: %w", err)
	}
	return records, nil
}

// DirectoryForTests gives n invented records, or the dump that TUNEPING_TEST_DIRECTORY names. The dump's hosts
// must have been rewritten to loopback addresses.
func DirectoryForTests(n int) ([]DirectoryRecord, error) {
	path := os.Getenv("TUNEPING_TEST_DIRECTORY")
	if path == "" {
		return SyntheticDirectory(n, 1), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadDirectory(file)
}
