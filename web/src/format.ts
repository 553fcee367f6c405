// Numbers for people. An absent number is an empty text.

import type { Measurement } from "./data/report";

type Maybe = number | null | undefined;

function formatter(options: Intl.NumberFormatOptions): (value: Maybe) => string {
  const format = new Intl.NumberFormat("en-US", options);
  return (value) => (value == null ? "" : format.format(value));
}

export const whole = formatter({ maximumFractionDigits: 0 });
const oneDecimal = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const twoDecimals = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const threeDecimals = formatter({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
const twoDigits = formatter({ maximumSignificantDigits: 2 });
const threeDigits = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

/** For tables. A small number gets enough digits to be told from none. */
export function precise(value: Maybe): string {
  if (value == null) return "";
  if (Number.isInteger(value) || Math.abs(value) >= 999.995) return whole(value);
  return Math.abs(value) < 0.01 ? twoDigits(value) : twoDecimals(value);
}

function scaled(value: Maybe, units: string[]): string {
  if (value == null) return "";
  let step = 0;
  for (; value >= 999.5 && step + 1 < units.length; ++step) value /= 1000;
  const digits = step === 0 && Number.isInteger(value) ? whole(value) : threeDigits(value);
  return `${digits}\u00a0${units[step] ?? ""}`.trimEnd();
}

export const brief = (value: Maybe) =>
  value != null && value >= 100 && value < 9999.5
    ? whole(value)
    : scaled(value, ["", "k", "M", "G", "T", "P"]);
export const duration = (ns: Maybe) => scaled(ns, ["ns", "µs", "ms", "s"]);
export const percent = (value: Maybe) => (value == null ? "" : `${oneDecimal(value)}%`);

/** `unit` starts with a G. */
export const rate = (giga: Maybe, unit: string) =>
  scaled(giga, [unit, `T${unit.slice(1)}`, `P${unit.slice(1)}`]);

/** Near 1, where outcomes are decided, it needs a fourth digit. */
export const ratio = (value: number) =>
  value >= 0.9 && value < 1.1 ? threeDecimals(value) : threeDigits(value);

/** Empty for a change too small to show. */
export const signedPercent = (value: Maybe) =>
  value == null || Math.abs(value) < 0.05 ? "" : (value > 0 ? "+" : "") + percent(value);

export function withUnit(value: Maybe, unit: string): string {
  if (unit === "%") return percent(value);
  if (unit === "GB/s") return rate(value, unit);
  if (unit === "bytes") return `${whole(value)} B`;
  return `${brief(value)} ${unit}`;
}

/** The value, its range, or why there is neither. */
export function measured({ value, range, missing }: Measurement, write = precise): string {
  if (value !== null) return write(value);
  return range ? `${write(range[0])} to ${write(range[1])}` : (missing ?? "");
}

export const countOf = (count: number, noun: string) =>
  `${whole(count)} ${noun}${count === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

/** "the first 10 of 25 kernels", or just "10 kernels". */
export const someOf = (which: string, shown: number, all: number, noun: string) =>
  (shown < all ? `the ${which} ${whole(shown)} of ` : "") + countOf(all, noun);

export const words = (name: string) => name.replaceAll("_", " ");
export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
