package main

import (
	"fmt"
	"strings"
	"time"
)

func report(columns []column, duration time.Duration) string {
	var b strings.Builder
	row := func(label string, cell func(*column) string) {
		fmt.Fprintf(&b, "| %s |", label)
		for i := range columns {
			fmt.Fprintf(&b, " %s |", cell(&columns[i]))
		}
		b.WriteString("\n")
	}
	fmt.Fprintf(&b, "What one client receives of %d objects in %v, with IP and UDP headers.\n\n", objects, duration)
	row("kB/s", func(c *column) string { return c.name })
	row("---", func(*column) string { return "---" })
	for i, publisher := range publishers {
		row(publisher+" (published)", func(c *column) string { return figure(c.published[i]) })
	}
	for i, link := range links {
		row("**Tandem**, "+link.name, func(c *column) string { return fmt.Sprintf("**%.1f**", c.results[i].kilobytes) })
		row("its target", func(c *column) string { return verdict(c.results[i].kilobytes, c.targets[i]) })
		row("drawn as the host has it", func(c *column) string { return fmt.Sprintf("%.1f%%", 100*c.results[i].exact) })
	}
	b.WriteString("\nThe budget left nothing out of any snapshot.\n")
	return b.String()
}

func figure(kilobytes float64) string {
	if kilobytes == 0 {
		return "-"
	}
	return fmt.Sprint(kilobytes)
}

func verdict(measured, target float64) string {
	switch {
	case target == 0:
		return "-"
	case measured > target:
		return figure(target) + ", MISSED"
	}
	return figure(target) + ", met"
}
