version: 2

sources:
  - name: raw
    description: One season's checked raw data.
    tables:
      - name: raw_pbp
      - name: raw_rosters
      - name: games
      - name: players
