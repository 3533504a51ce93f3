$schema: http://devicetree.org/meta-schemas/core.yaml#
properties:
  compatible:
    description: |
      - prose
    oneOf:
      - enum: [ "acme,uart-v1", acme,uart-v0 ]
      - items:
          - const: acme,uart-v2 # the newest
          - enum:
              - ns16550
  clock-names:
    const: core-clock
if:
  properties:
    compatible:
      const: acme,uart-v1
then:
  properties:
    compatible:
      oneOf:
        - const:
            acme,uart-v3
        - enum: [ acme,uart-v4, # and
                  acme,uart-v5 ]
          deprecated:
            true
