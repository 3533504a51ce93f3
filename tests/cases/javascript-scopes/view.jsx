function Row({ label }) {
  return <div title={label}>Cell text <Cell /></div>;
}
