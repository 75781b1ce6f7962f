import { expect, test } from "vitest";
import { moment, readable } from "../src/format";

test("only a whole time with its zone is rewritten for people", () => {
  expect(readable("2027-03-04T10:00:00+01:00")).toBe(moment(Date.UTC(2027, 2, 4, 9)));
  const others = ["2027-03-04T10:00:00", "2027-03-04", "2027-13-04T10:00:00Z", "At 2027-03-04T10:00:00Z"];
  expect(others.map(readable)).toEqual(others);
});
