class Clock {
  constructor(private readonly zone: string, readonly step = 1, public label?: string, start = 0) {
    this.zone = zone + start;
  }
}
