//go:build soak && !linux

package soak

// Only Linux lets one process limit another's writes, so a full disk is tested there.
var platformFaults []fault
