import type { Schemas } from "../api/client";
import { counted } from "../shell/words";

export const STAINS: Record<Schemas["StainEnum"], string> = {
  g: "G bands",
  q: "Q bands",
  r: "R bands",
  dapi: "DAPI",
  other: "Other",
  unstated: "Not stated",
};

export const REVIEWS: Record<Schemas["ReviewEnum"], string> = {
  accepted: "Accepted by a person",
  unreviewed: "Unreviewed only",
  any: "Accepted and unreviewed",
};

export const FORMATS: Record<Schemas["FormatEnum"], string> = {
  coco: "COCO",
  labelme: "LabelMe",
  voc: "Pascal VOC",
  yolo: "YOLO",
  crops: "Crops by class",
};

export const GROUPINGS: Record<Schemas["GroupingEnum"], string> = {
  patient: "Each patient",
  karyotype: "Each karyotype",
  chromosome: "Nothing: split single chromosomes",
};

export const SIDES: Record<string, string> = { train: "Train", validation: "Validation", test: "Test", all: "All" };

/** Only the parts that are there, such as "12 cells · 3 cases". */
export const listed = (...parts: (string | number | false | null)[]) => parts.filter(Boolean).join(" · ");

export function contents(of: Record<"cases" | "cells" | "crops" | "chromosomes", number>): string {
  return listed(
    (of.cases || !of.crops) && counted(of.cases, "case"),
    of.cells && counted(of.cells, "cell"),
    of.crops && counted(of.crops, "loose crop"),
    of.cells && of.chromosomes && counted(of.chromosomes, "chromosome"),
  );
}
