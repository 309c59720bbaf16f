"""Recipe questions, with no world and no model.

python examples/recipe_questions.py
"""

import optimus

recipes = optimus.Recipes()

(piston,) = recipes.sources("piston")
print("A piston takes:", {each.items[0]: each.count for each in piston.ingredients})
print("A compass, from nothing:", recipes.materials("a compass"))
print("Flint goes into:", sorted({way.item for way in recipes.uses("flint")}))
print("Coal and sticks make:", recipes.craftable({"coal": 3, "stick": 2}))
for step in recipes.plan("3 golden apples", have={"apple": 3, "gold block": 3, "crafting table": 1}):
    print(step, "from", step.inputs)
