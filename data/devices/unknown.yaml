# Raw counter files that do not say which GPU recorded them.
name: unknown
extends: amd
architectures: [unknown]
