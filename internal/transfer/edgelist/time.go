package edgelist

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// Each of these ends a sentence that starts with the value.
var (
	errNotATime   = errors.New("is not valid; write it as 2024-01-31T10:00:00Z, or as Unix seconds, milliseconds or microseconds")
	errDayOrMonth = errors.New("is in a form that can be day-first or month-first; put the year first, as in 2024-01-31 10:00:00")
	errRounded    = errors.New("was rounded by a spreadsheet; export it again with all its digits")
	errNoUnit     = errors.New("is not clearly Unix seconds, milliseconds or microseconds; write it as 2024-01-31T10:00:00Z")
	errOutOfRange = errors.New("is not between 1970 and June 2255; correct it, or leave it empty for the present time")
)

// These only recognise a time, or explain one that is refused.
var (
	yearLastDate  = regexp.MustCompile(`^\d{1,2}[-/.]\d{1,2}[-/.]\d{2}`)
	yearFirstDate = regexp.MustCompile(`^\d{4}[-/](0?[1-9]|1[0-2])[-/](0?[1-9]|[12]\d|3[01])`)
	scientific    = regexp.MustCompile(`^\d+([.,]\d+)?[eE]\+?\d+$`)
)

// ParseTime reads a year-first date or a Unix time. Digits finer than a microsecond are dropped.
func ParseTime(text string) (social.Stamp, error) {
	micros, err := parseUnix(text)
	if errors.Is(err, errNotATime) {
		micros, err = parseCalendar(text)
	}
	switch {
	case err == nil && micros >= 0 && micros <= int64(social.MaxStamp):
		return social.Stamp(micros), nil
	case err == nil:
		err = errOutOfRange
	case yearLastDate.MatchString(text):
		err = errDayOrMonth
	case scientific.MatchString(text):
		err = errRounded
	}
	return 0, fmt.Errorf("the time %.80q %w", text, err)
}

// parseUnix tells a number's unit by its length. The lengths that it takes start in 1973 and don't
// overlap, and they leave out a spreadsheet's day numbers, 20240131 and 20240131100000.
func parseUnix(text string) (micros int64, err error) {
	whole, fraction, found := strings.Cut(strings.Replace(text, ",", ".", 1), ".")
	if !suspect.IsNumber(whole) || found && !suspect.IsNumber(fraction) {
		return 0, errNotATime
	}
	var unit int64
	switch len(whole) {
	case 9, 10:
		unit = 1e6
	case 12, 13:
		unit = 1e3
	case 15, 16:
		unit = 1
	}
	count, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || unit == 0 || whole[0] == '0' || isCompactMinute(whole) {
		return 0, errNoUnit
	}
	millionths, _ := strconv.Atoi((fraction + "000000")[:6]) // They are digits.
	return count*unit + int64(millionths)*unit/1e6, nil
}

// isCompactMinute reports whether digits are a time such as 202401311000, which as milliseconds
// would be in 1976.
func isCompactMinute(digits string) bool {
	t, err := time.Parse("200601021504", digits)
	return err == nil && t.Year() >= 1970 && t.Year() < 2100
}

// parseCalendar reads RFC 3339 and its looser relatives, as databases print them. It parses the
// date, the clock and the zone apart, since their forms combine into too many layouts to try.
func parseCalendar(text string) (micros int64, err error) {
	date, clock, zone := text, "0:00", ""
	if i := strings.IndexAny(text, "Tt "); i >= 0 {
		date, clock = text[:i], text[i+1:]
	}
	if i := strings.IndexAny(clock, " +-ZzUG"); i >= 0 {
		clock, zone = clock[:i], strings.TrimPrefix(clock[i:], " ")
	}
	day, dayErr := time.Parse("2006-1-2", strings.ReplaceAll(date, "/", "-"))
	sinceMidnight, clockErr := parseClock(clock)
	offset, zoneErr := parseZone(zone)
	if dayErr != nil || clockErr != nil || zoneErr != nil {
		return 0, errNotATime
	}
	return day.Add(sinceMidnight - offset).UnixMicro(), nil
}

// parseClock reads 10:00, 10:00:00 or 10:00:00.123456. A leap second runs into the next minute.
func parseClock(clock string) (time.Duration, error) {
	layout, leap := time.TimeOnly, time.Duration(0)
	if last := strings.LastIndexByte(clock, ':'); last == strings.IndexByte(clock, ':') {
		layout = "15:04"
	} else if rest, found := strings.CutPrefix(clock[last:], ":60"); found {
		clock, leap = clock[:last]+":59"+rest, time.Second
	}
	t, err := time.Parse(layout, clock)
	return t.Sub(t.Truncate(24*time.Hour)) + leap, err
}

// parseZone reads UTC or an offset. Other names, such as CST, stand for several zones.
func parseZone(zone string) (time.Duration, error) {
	switch zone {
	case "", "Z", "z", "UTC", "GMT", "+00", "+0000 UTC":
		return 0, nil
	}
	layout := "-07:00"
	if !strings.Contains(zone, ":") {
		layout = "-0700"[:min(max(len(zone), 3), 5)]
	}
	t, err := time.Parse(layout, zone)
	_, seconds := t.Zone()
	offset := time.Duration(seconds) * time.Second
	if offset.Abs() >= 24*time.Hour {
		return 0, errNotATime
	}
	return offset, err
}

// startsWithDate reports whether text looks like a date, whether or not ParseTime would take it.
func startsWithDate(text string) bool {
	return yearFirstDate.MatchString(text) || strings.Count(text, "/") == 2 && yearLastDate.MatchString(text)
}
