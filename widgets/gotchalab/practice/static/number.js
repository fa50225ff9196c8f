// `read_number` and `write_number` of question.py, for pages with no Python. A test holds the two together.

/** Each script's digits stand in a row from 0 to 9.
 * @param {string} digit */
function latinDigit(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint((digit.codePointAt(0) ?? 0) - before - 1))) before++;
  return `${before % 10}`;
}

/** @param {string} typed @param {string} unit */
export function readNumber(typed, unit) {
  let digits = typed.slice(0, 100).trim().toLowerCase();
  if (digits.endsWith(unit.toLowerCase())) digits = digits.slice(0, digits.length - unit.length);
  digits = digits.replace(/[\s_]/g, "").replaceAll("−", "-").replace(/\p{Nd}/gu, latinDigit);
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) digits = digits.replaceAll(",", "");
  digits = digits.replaceAll(",", ".");
  const isDecimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(digits);
  return isDecimal && Number.isFinite(Number(digits)) ? Number(digits) : null;
}

/** @param {number} number */
export function writeNumber(number) {
  const [digits, power] = number.toExponential(14).split("e");
  if (Number(power) >= -4 && Number(power) < 15) return `${Number(number.toPrecision(15))}`;
  return `${digits.replace(/\.?0+$/, "")}e${power[0]}${power.slice(1).padStart(2, "0")}`;
}
