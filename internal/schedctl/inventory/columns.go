package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// none marks a device whose count is written as 0.
const none = -1

var (
	// headings maps what inventories call a column to its attribute key.
	headings = map[string]string{
		"sled": "name", "sled_name": "name", "host": "name", "hostname": "name", "host_name": "name",
		"class": "host_class", "overcommit": "cpu_overcommit", "arch": "cpu.arch", "architecture": "cpu.arch",
		"gpus": "accelerator.count", "accelerators": "accelerator.count", "gpu": "accelerator.model", "accelerator": "accelerator.model",
		"nics": "nic.count", "nic": "nic.type", "mbps": "nic.mbps", "nic_speed": "nic.mbps",
	}
	// remarks are the headings of columns that are passed over without being asked.
	remarks = []string{"note", "notes", "remark", "remarks", "comment", "comments", "description"}

	total     = regexp.MustCompile(`(?i)^(grand |sub)?(totals?|sum):?$`)
	withUnit  = regexp.MustCompile(`(?i)^(.+?)[ _(\[]+([MGT]i?B|[MG]bps)[)\]]?$`)
	grouped   = regexp.MustCompile(`^(cpu|gpu|accelerator|nic)s?(\[\d+\])?_(.+)$`)
	named     = regexp.MustCompile(`(?i)^(label|fact)s?[.: _]\s*(.+)$`)
	quantity  = regexp.MustCompile(`^(\d(?:[\d.,' ]*\d)?)\s*([A-Za-z/]*)$`)
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}([,.' ]\d{3})+$`)
	device    = regexp.MustCompile(`^(accelerators|nics)(?:\[(\d+)\])?\.(\w+)$`)
)

type column struct {
	title string       // as it is written
	path  string       // the field in the API; empty if the column is ignored
	kind  reflect.Type // of that field
	unit  string       // from a title such as "RAM (GiB)"
	// needsUnit marks a speed whose title does not say whether 25 is in Mbit/s or Gbit/s.
	needsUnit bool
}

func readColumn(title string) (column, error) {
	c := column{title: title}
	var keys []string
	if match := named.FindStringSubmatch(title); match != nil {
		if title == strings.ToUpper(title) { // capitals throughout are the heading's style, not the key's spelling
			match[2] = strings.ToLower(match[2])
		}
		keys = []string{strings.ToLower(match[1]) + "." + match[2]}
	} else {
		key := title
		if match := withUnit.FindStringSubmatch(title); match != nil {
			key, c.unit = match[1], match[2]
		}
		key = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(key, "-", " "))), "_")
		if key == "nic" && c.unit != "" {
			key = "nic.mbps"
		}
		c.needsUnit = key == "nic_speed"
		key = cmp.Or(headings[key], key)
		keys = []string{key, grouped.ReplaceAllString(key, "$1$2.$3")}
	}
	var err error
	for _, key := range keys {
		if c.path, c.kind, err = document.Locate[client.SledSettings](key); err == nil {
			break
		}
	}
	return c, err
}

func isHeader(cells []string) bool {
	var paths []string
	for _, cell := range cells {
		if c, err := readColumn(cell); err == nil && cell != "" {
			paths = append(paths, c.path)
		}
	}
	return len(paths) > 1 && slices.Contains(paths, "name")
}

func readHeader(titles, ignored []string) ([]column, error) {
	columns := make([]column, len(titles))
	titleOf := map[string]string{}
	var unknown []error
	for i, title := range titles {
		if title == "" || slices.ContainsFunc(slices.Concat(ignored, remarks), func(name string) bool { return strings.EqualFold(name, title) }) {
			columns[i].title = title
			continue
		}
		c, err := readColumn(title)
		if err != nil {
			unknown = append(unknown, fmt.Errorf("column %q: %w (to keep it, name it label.KEY; to drop it, pass --ignore-column %[1]q)", title, err))
			continue
		}
		if other, taken := titleOf[c.path]; taken {
			return nil, fmt.Errorf("columns %q and %q both give %s", other, title, c.path)
		}
		columns[i], titleOf[c.path] = c, title
	}
	if len(unknown) > 0 {
		return nil, errors.Join(unknown[:min(len(unknown), maxMistakes)]...)
	}
	for _, required := range []string{"hardware_threads", "reservoir_ram"} {
		if titleOf[required] == "" {
			return nil, fmt.Errorf("there is no column for %s", required)
		}
	}
	return columns, nil
}

func (c column) set(sled *client.SledSettings, cell string, separator rune) (err error) {
	switch {
	case c.path == "":
		return nil
	case c.path == "labels":
		return setLabels(sled, cell)
	case c.path == "cpu.flags":
		cell = strings.NewReplacer(" ", ",", ";", ",", "\n", ",").Replace(cell)
	case c.kind.Kind() == reflect.Int, c.kind.Kind() == reflect.Int64, c.kind.Kind() == reflect.Float64:
		if cell, err = c.number(cell, separator); err != nil {
			return err
		}
	}
	if match := device.FindStringSubmatch(c.path); match != nil {
		// A row may leave out a first device and give a second.
		index, _ := strconv.Atoi(match[2])
		amount, notNumber := strconv.ParseFloat(strings.TrimSuffix(cell, " "+c.unit), 64)
		absent := slices.Contains([]string{"-", "n/a", "none"}, strings.ToLower(cell))
		var count *int
		if match[1] == "nics" {
			count = &grow(&sled.NICs, index).Count
		} else {
			count = &grow(&sled.Accelerators, index).Count
		}
		if zero := notNumber == nil && amount == 0; absent || zero {
			if zero && match[3] == "count" {
				*count = none
			}
			return nil
		}
	}
	return document.Set(sled, c.path, cell)
}

func grow[T any](list *[]T, index int) *T {
	*list = append(*list, make([]T, max(0, index+1-len(*list)))...)
	return &(*list)[index]
}

func setLabels(sled *client.SledSettings, cell string) error {
	for _, pair := range strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || strings.Contains(value, "=") && strings.Contains(strings.TrimSpace(value), " ") {
			return errors.New("must be key=value pairs, with commas or semicolons between them")
		}
		if err := document.Set(sled, "labels."+strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return err
		}
	}
	return nil
}

// number rewrites a quantity from a spreadsheet's locale, and gives it the column's unit if it has none.
func (c column) number(cell string, separator rune) (string, error) {
	match := quantity.FindStringSubmatch(cell)
	if match == nil {
		return cell, nil // the field's own reader says what is wrong
	}
	digits, unit := match[1], cmp.Or(match[2], c.unit)
	dot, comma := strings.LastIndexByte(digits, '.'), strings.LastIndexByte(digits, ',')
	ungroup := strings.NewReplacer(",", "", ".", "", "'", "", " ", "").Replace
	switch last := max(dot, comma); {
	case dot >= 0 && comma >= 0 && thousands.MatchString(digits[:last]):
		digits = ungroup(digits[:last]) + "." + digits[last+1:]
	case !thousands.MatchString(digits):
		digits = strings.Replace(digits, ",", ".", 1)
	case strings.Count(digits, ",")+strings.Count(digits, ".") != 1, comma >= 0 && separator == ',' && c.kind.Kind() != reflect.Float64:
		digits = ungroup(digits)
	case comma >= 0 || separator != ',':
		return "", fmt.Errorf("%q could mean %s or a fraction; write it without a thousands separator, or with fewer decimals", cell, ungroup(digits))
	}
	if speed, err := strconv.ParseFloat(digits, 64); err == nil && strings.HasSuffix(c.path, ".mbps") {
		switch strings.ToLower(unit) {
		case "":
			if c.needsUnit && speed != 0 {
				return "", fmt.Errorf("%q could be in Mbit/s or Gbit/s; add the unit to it, or (Gbps) or (Mbps) to the heading", cell)
			}
		case "mbps", "mbit/s":
			return digits, nil
		case "gbps", "gbit/s", "g", "gbe":
			return strconv.FormatFloat(speed*1000, 'f', -1, 64), nil
		}
	}
	return strings.TrimSpace(digits + " " + unit), nil
}
