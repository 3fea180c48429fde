// Package store keeps stations, exclusions and history.
package store
