import { useState } from "react";

import type { Review } from "./queries";
import type { Desk } from "./ReviewPage";

/** An input for a text that has a default. Cleared, it stays blank to type in, and shows the default once it is left. */
export function useUsual({ review, writing, editable }: Desk, name: keyof Review["defaults"]) {
  const [cleared, setCleared] = useState(false);
  return {
    readOnly: !editable,
    value: writing.value(name) || (cleared ? "" : review.defaults[name]),
    onChange({ target }: { target: { value: string } }) {
      setCleared(!target.value);
      writing.set(name, target.value);
    },
    onBlur: () => setCleared(false),
  };
}
